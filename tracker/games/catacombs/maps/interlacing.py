"""Reading an interlaced PNG a strip at a time, where libvips would unpack it whole.

Such a file holds seven ordinary pictures, its passes, packed one after another. Each has the pixels that lie between
the columns, or between the rows, of all those before it. So they are saved apart, and woven together as they are read.
"""

import math
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

from PIL.PngImagePlugin import putchunk

SIGNATURE = b"\x89PNG\r\n\x1a\n"
HEADER = struct.Struct(">IIBBxxx")
"""Width, height, bits in a sample and kind of colour. The last of the zeros says that it is not interlaced."""
SAMPLES = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
NEEDED_BY_EVERY_PASS = (b"PLTE", b"tRNS", b"eXIf")
PIECE = 2**13
"""It can unpack to a thousand times as much."""


class Pass(NamedTuple):
    left: int
    top: int
    across: int
    down: int

    def size_in(self, width: int, height: int) -> tuple[int, int]:
        return len(range(self.left, width, self.across)), len(range(self.top, height, self.down))


ADAM7 = (
    Pass(0, 0, 8, 8),
    Pass(4, 0, 8, 8),
    Pass(0, 4, 4, 8),
    Pass(2, 0, 4, 4),
    Pass(0, 2, 2, 4),
    Pass(1, 0, 2, 2),
    Pass(0, 1, 1, 2),
)


def woven(images: Any, source: Path, scratch: Path) -> Any:
    """`images` is `pyvips.Image`. The passes are read from `scratch` for as long as the result is."""
    whole = None
    for each, path in _saved_apart(source, scratch):
        image = images.pngload(str(path), access="sequential", fail_on="error")
        whole = image if whole is None else _alternating(images, whole, image, columns=bool(each.left))
    return whole


def _alternating(images: Any, even: Any, odd: Any, *, columns: bool) -> Any:
    size = (even.width + odd.width, even.height) if columns else (even.width, even.height + odd.height)
    doubled = (2, 1) if columns else (1, 2)
    is_odd = images.xyz(*size)[0 if columns else 1] & 1
    return is_odd.ifthenelse(odd.zoom(*doubled), even.zoom(*doubled)).crop(0, 0, *size)


def _saved_apart(source: Path, scratch: Path) -> Iterator[tuple[Pass, Path]]:
    # Only the first header has been checked against the limits.
    width, height, bits, colour = HEADER.unpack_from(next(_chunks(source, b"IHDR"))[1])
    chunks = dict(_chunks(source, *NEEDED_BY_EVERY_PASS))
    rows = _Rows(source)
    for number, each in enumerate(ADAM7):
        across, down = each.size_in(width, height)
        if across and down:
            with (path := scratch / f"pass-{number}.png").open("wb") as file:
                file.write(SIGNATURE)
                for name, content in {b"IHDR": HEADER.pack(across, down, bits, colour), **chunks}.items():
                    putchunk(file, name, content)
                # A row begins with a byte that names its filter.
                rows.copy(down, 1 + math.ceil(across * SAMPLES[colour] * bits / 8), file)
                putchunk(file, b"IEND")
            yield each, path


class _Rows:
    """Those of all the passes, unpacked but still filtered."""

    def __init__(self, source: Path) -> None:
        unpacker, packed = zlib.decompressobj(), (content for _, content in _chunks(source, b"IDAT"))
        self._pieces = (
            unpacker.decompress(each[at : at + PIECE]) for each in packed for at in range(0, len(each), PIECE)
        )
        self._ready = bytearray()

    def copy(self, rows: int, length: int, file: IO[bytes]) -> None:
        packer = zlib.compressobj(zlib.Z_BEST_SPEED)
        for _ in range(rows):
            if packed := packer.compress(self._next(length)):
                putchunk(file, b"IDAT", packed)
        putchunk(file, b"IDAT", packer.flush())

    def _next(self, length: int) -> bytearray:
        while len(self._ready) < length:
            if (piece := next(self._pieces, None)) is None:
                raise EOFError("The picture is cut off.")
            self._ready += piece
        row = self._ready[:length]
        del self._ready[:length]
        return row


def _chunks(source: Path, *wanted: bytes) -> Iterator[tuple[bytes, bytes]]:
    with source.open("rb") as file:
        file.seek(len(SIGNATURE))
        while len(head := file.read(8)) == 8 and (name := head[4:]) != b"IEND":
            length = int.from_bytes(head[:4])
            end = file.tell() + length + 4  # After its checksum.
            if name in wanted:
                yield name, file.read(length)
            file.seek(end)
