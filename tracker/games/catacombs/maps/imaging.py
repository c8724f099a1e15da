"""Checks a picture and draws it again at several sizes, upright and with nothing but its pixels.

Pillow checks the header. libvips draws it, which for a large map can take hundreds of megabytes. So that is run as a
script: a process of its own gives its memory back, and takes nothing down with it if a file is too much.
"""

import sys
from pathlib import Path
from typing import IO

from PIL import Image

FORMATS = ("PNG", "JPEG", "WEBP")
MOST_PIXELS = 150_000_000
LONGEST_SIDE = 20_000
MOST_MEMORY = 2 * 2**30
SIZES = {"full": LONGEST_SIDE, "medium": 4096, "small": 1600}
PAPER = (253, 250, 242)
UNREADABLE = 3
SHORTAGES = ("memory", "no space")
# All that Pillow raises for a damaged file.
DAMAGE = (OSError, ValueError, SyntaxError, EOFError)

# Pillow's own limit warns of an ordinary battle map. Ours are checked as each file is opened, before it is unpacked.
Image.MAX_IMAGE_PIXELS = None


class Unusable(Exception):
    """Says why, in words for the GM."""


def opened(file: IO[bytes]) -> Image.Image:
    """Reads no further than the header."""
    try:
        image = Image.open(file, formats=FORMATS)
    except DAMAGE:
        raise Unusable("That is not a PNG, JPEG or WebP picture, or it is damaged. Save it as one of those.") from None
    if image.width * image.height > MOST_PIXELS or max(image.size) > LONGEST_SIDE:
        raise Unusable(
            f"That picture is {image.width:,} by {image.height:,} pixels. A map may have {MOST_PIXELS // 10**6} "
            f"million in all, and {LONGEST_SIDE:,} along a side. Scale it down first."
        )
    return image


def file_of(folder: Path, size: str) -> Path:
    return folder / f"{size}.jpg"


def _draw(source: Path, folder: Path) -> None:
    """Prints the upright width and height."""
    import pyvips  # Only this script needs it, so no server loads it.

    pyvips.cache_set_max(0)
    try:
        for size, side in SIZES.items():
            image = pyvips.Image.thumbnail(str(source), side, size="down", fail_on="error").colourspace("srgb")
            image = image.flatten(background=PAPER) if image.hasalpha() else image
            # With full colour detail, or thin red and blue lines would smear.
            image.jpegsave(str(file_of(folder, size)), Q=88, subsample_mode="off", keep="none")
            if size == "full":
                print(image.width, image.height)
                source = file_of(folder, size)
    except pyvips.Error as error:
        print(error, file=sys.stderr)
        sys.exit(1 if any(each in str(error).lower() for each in SHORTAGES) else UNREADABLE)


if __name__ == "__main__":
    if sys.platform == "linux":  # No other system holds a process to this limit.
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    _draw(*map(Path, sys.argv[1:]))
