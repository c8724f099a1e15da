"""Checks a picture and draws it again at several sizes, upright and with nothing but its pixels.

Pillow checks the header. libvips draws it, a strip at a time, since a large map unpacks to hundreds of megabytes. That
is run as a script: a process of its own gives its memory back, and takes nothing down with it if a file is too much.
"""

import errno
import math
import os
import sys
import zlib
from pathlib import Path
from typing import IO, Any

from PIL import Image

from tracker.games.catacombs.maps import interlacing

FORMATS = ("PNG", "JPEG", "WEBP")
MOST_PIXELS = 150_000_000
LONGEST_SIDE = 20_000
MOST_WEBP_PIXELS_KEPT = 40_000_000
"""A WebP cannot be read a strip at a time, and takes eight bytes a pixel. But it can be scaled down as it is read."""
MOST_PNG_PIXELS_UNPACKED = 20_000_000
"""An interlaced one is unpacked whole, at up to eight bytes a pixel, unless it is first taken apart."""
SIZES = {"full": LONGEST_SIDE, "medium": 4096, "small": 1600}
PAPER = (253, 250, 242)
UNREADABLE = 3
SHORTAGES = (errno.ENOSPC, errno.ENOMEM)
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


def _draw(source: Path, folder: Path, scratch: Path) -> None:
    """Prints the upright width and height."""
    import pyvips  # Only this script needs it, so no server loads it.

    pyvips.cache_set_max(0)
    try:
        image = _upright(pyvips.Image, source, scratch)
        print(image.width, image.height)
        for size, side in SIZES.items():
            if size != "full":
                image = pyvips.Image.thumbnail(str(file_of(folder, "full")), side, size="down")
            # With full colour detail, or thin red and blue lines would smear.
            image.jpegsave(str(file_of(folder, size)), Q=88, subsample_mode="off", keep="none")
    except (pyvips.Error, zlib.error, EOFError) as error:
        print(error, file=sys.stderr)
        sys.exit(1 if any(os.strerror(each) in str(error) for each in SHORTAGES) else UNREADABLE)


def _upright(images: Any, source: Path, scratch: Path) -> Any:
    image = _loaded(images, source, scratch)
    orientation = image.get("orientation") if image.get_typeof("orientation") else 1
    if image.interpretation == "cmyk":
        # As screens show it, and not as a press would.
        image = ((255 - image[:3]) * (255 - image[3]) / 255).cast("uchar").copy(interpretation="srgb")
    image = image.colourspace("srgb")
    image = image.flatten(background=PAPER) if image.hasalpha() else image
    if orientation == 1:
        return image
    # Turning it reads down its columns, which a file of tiles allows.
    image.tiffsave(tiles := str(scratch / "tiles.tif"), tile=True, compression="packbits")
    return images.new_from_file(tiles).autorot()


def _loaded(images: Any, source: Path, scratch: Path) -> Any:
    image = images.new_from_file(str(source), access="sequential", fail_on="error")
    loader, pixels = image.get("vips-loader"), image.width * image.height
    if loader == "webpload" and pixels > MOST_WEBP_PIXELS_KEPT:
        scale = math.sqrt(MOST_WEBP_PIXELS_KEPT / pixels)
        return images.webpload(str(source), access="sequential", fail_on="error", scale=scale)
    if loader == "pngload" and image.get_typeof("interlaced") and pixels > MOST_PNG_PIXELS_UNPACKED:
        return interlacing.woven(images, source, scratch)
    return image


if __name__ == "__main__":
    _draw(*map(Path, sys.argv[1:]))
