"""Draws a picture again at several sizes, upright and with nothing but its pixels.

For a large map libvips can take hundreds of megabytes. So this is run as a script: a process of its own gives its
memory back, and takes nothing down with it if a file is too much.
"""

import sys
from pathlib import Path

LONGEST_SIDE = 20_000
MOST_MEMORY = 2 * 2**30
SIZES = {"full": LONGEST_SIDE, "medium": 4096, "small": 1600}
PAPER = (253, 250, 242)
UNREADABLE = 3
SHORTAGES = ("memory", "no space")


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
