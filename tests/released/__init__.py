"""What each release stored and offered, as it wrote it down. `freeze.py` adds one; never remake one."""

from pathlib import Path

RELEASES = [Path(__file__).parent / name for name in ("1a48faf", "39a2c29")]
"""Oldest first."""
