"""The memory that it takes to prepare a map picture with as many pixels as one may have."""

import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from django.db import connection

from benchmarks.campaigns import Campaigns
from benchmarks.timing import report
from tracker.games.catacombs.maps import imaging

SIDE = math.isqrt(imaging.MOST_PIXELS)
OPAQUE, FADING = (f"xy[0] % 256 + {[0] * bands}" for bands in (3, 4))
CUT_OUT = f"(xy[0] * 0 + [90] * 3).bandjoin(({SIDE * 0.48} - ((xy - {SIDE / 2}) ** 2 * 2).bandmean() ** 0.5) * 255)"
"""A disc with a soft edge. libwebp packs such transparency in a way that takes more to unpack than a fade does."""
KINDS = {
    "JPEG": ("jpg", OPAQUE, ""),
    "PNG with transparency": ("png", FADING, "compression=1"),
    "progressive JPEG": ("jpg", OPAQUE, "interlace"),
    "WebP": ("webp", OPAQUE, "effort=0"),
    "WebP with transparency": ("webp", FADING, "effort=0"),
    "WebP with a cut-out edge": ("webp", CUT_OUT, ""),
    "lossless WebP": ("webp", OPAQUE, "effort=0,lossless"),
    "interlaced PNG with transparency": ("png", FADING, "compression=1,interlace"),
}
# In a process of its own, since a child's peak is never below its parent's size.
MAKE = "import pyvips; xy = pyvips.Image.xyz({0}, {0}); ({1}).cast('uchar').copy(interpretation='srgb')"
WATCH = "import os, sys; print(os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)[2].ru_maxrss // 1024)"


def measure(campaigns: Campaigns) -> None:
    if connection.vendor != "sqlite":
        return
    for kind, (suffix, pixels, options) in KINDS.items():
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, f"upload.{suffix}")
            _python("-c", f"{MAKE.format(SIDE, pixels)}.write_to_file('{source}[{options}]')")
            *_, peak = _python("-c", WATCH, sys.executable, "-m", imaging.__name__, source, folder, folder).split()
            assert imaging.file_of(Path(folder), "small").exists()
        report(f"Memory for a map of {SIDE:,} px square: {kind}", f"{peak} MB")


def _python(*arguments: str | os.PathLike[str]) -> str:
    return subprocess.run([sys.executable, *arguments], check=True, capture_output=True, text=True).stdout
