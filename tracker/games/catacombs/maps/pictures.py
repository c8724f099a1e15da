"""A map's picture: taking it in, showing it to players, carrying it in an archive, and letting it go."""

import logging
import os
import secrets
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Annotated

import msgspec
from django.conf import settings
from filelock import FileLock
from PIL import Image

from campaign.ledger import tell_the_table, unit_of_work
from campaign.models import Campaign
from campaign.rules.catacombs.places import Coordinate
from campaign.rules.refusals import Invalid
from campaign.viewer import Viewer
from tracker.games.catacombs.maps import imaging
from tracker.games.catacombs.maps.models import Picture

MOST_BYTES = 80 * 2**20
MOST_PIXELS = 150_000_000
MOST_SECONDS = 300
PACKAGES = Path(__file__).parents[__name__.count(".")]
"""Run from here, the script finds this very `tracker`, whether or not it is installed."""

logger = logging.getLogger(__name__)

# Pillow's own limit warns of an ordinary battle map. Ours are checked as each file is opened, before it is unpacked.
Image.MAX_IMAGE_PIXELS = None


def picture_for(viewer: Viewer) -> Picture | None:
    """To a player, a picture that is not shared is no picture."""
    pictures = Picture.objects.filter(campaign=viewer.campaign)
    return (pictures if viewer.is_gm else pictures.filter(shared=True)).first()


def check(file: IO[bytes]) -> None:
    """Refuses at once whatever the header gives away."""
    try:
        width, height = Image.open(file, formats=("PNG", "JPEG", "WEBP")).size
    except (OSError, ValueError, SyntaxError, EOFError):  # All that Pillow raises for a damaged file.
        raise Invalid("That is not a PNG, JPEG or WebP picture, or it is damaged. Save it as one of those.") from None
    if width * height > MOST_PIXELS or max(width, height) > imaging.LONGEST_SIDE:
        raise Invalid(
            f"That picture is {width:,} by {height:,} pixels. A map may have {MOST_PIXELS // 10**6} "
            f"million in all, and {imaging.LONGEST_SIDE:,} along a side. Scale it down first."
        )
    file.seek(0)


def install(campaign: Campaign, source: Path, *, shared: bool) -> None:
    """The new picture lies where the old one did, whatever its resolution. If it is refused, the old one stays."""
    picture = Picture(campaign=campaign, key=secrets.token_hex(16), shared=shared)
    picture.folder.mkdir(parents=True)
    try:
        picture.width, picture.height = _draw(source, picture.folder)
        with changing(campaign) as old:
            if old:
                picture.pk, picture.left, picture.top, picture.span = old.pk, old.left, old.top, old.span
                old.set_files_aside()
            picture.save()
    except Invalid:
        shutil.rmtree(picture.folder)
        raise


def remove(campaign: Campaign) -> None:
    with changing(campaign) as picture:
        if picture:
            picture.set_files_aside()
            picture.delete()


@contextmanager
def changing(campaign: Campaign) -> Iterator[Picture | None]:
    """Gives the picture under the campaign's lock. Players' open pages hear of the change only if they can see it."""
    pictures = Picture.objects.filter(campaign=campaign)
    seen_by_players = pictures.filter(shared=True).values_list()
    with unit_of_work(campaign):
        before = [*seen_by_players.all()]
        yield pictures.first()
        if [*seen_by_players.all()] != before:
            tell_the_table(campaign)


def _draw(source: Path, folder: Path) -> tuple[int, int]:
    command = [sys.executable, "-m", imaging.__name__, str(source.absolute()), str(folder)]
    try:
        # One at a time, so that the memory needed does not grow with the number of GMs.
        with FileLock(Path(settings.DATA_DIR, "maps.lock")):
            drawn = subprocess.run(
                command, cwd=PACKAGES, capture_output=True, text=True, timeout=MOST_SECONDS, check=False
            )
    except subprocess.TimeoutExpired:
        raise Invalid("That picture took too long to prepare. Try a smaller one.") from None
    if drawn.returncode == imaging.UNREADABLE:
        raise Invalid("That picture is damaged or cut off. Save it again, and upload the new file.")
    if drawn.returncode:
        logger.error("A map could not be drawn (status %s): %s", drawn.returncode, drawn.stderr)
        raise Invalid("The server could not prepare that picture. It may be short of memory or disk space.")
    for path in folder.iterdir():
        with path.open("r+b") as file:
            os.fsync(file.fileno())
    width, height = map(int, drawn.stdout.split())
    return width, height


PICTURE, DETAILS = "picture.jpg", "picture.json"
MOST_DETAIL_BYTES = 10_000


class Details(msgspec.Struct):
    shared: bool
    left: Coordinate
    top: Coordinate
    span: Annotated[float, msgspec.Meta(ge=1, le=100_000)]


def pack_for_archive(campaign: Campaign) -> dict[str, bytes]:
    if (picture := Picture.objects.filter(campaign=campaign).first()) is None:
        return {}
    if not (file := imaging.file_of(picture.folder, "full")).exists():
        raise Invalid("The map’s picture is missing from the data folder. Upload it again, or remove it, first.")
    details = msgspec.convert(picture, Details, from_attributes=True)
    return {PICTURE: file.read_bytes(), DETAILS: msgspec.json.encode(details)}


def unpack_from_archive(campaign: Campaign, files: dict[str, Path]) -> None:
    try:
        with files[DETAILS].open("rb") as text, files[PICTURE].open("rb") as picture:
            details = msgspec.json.decode(text.read(MOST_DETAIL_BYTES), type=Details)
            check(picture)
        install(campaign, files[PICTURE], shared=details.shared)
    except (KeyError, msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise Invalid("This archive has been altered or damaged: its map cannot be read.") from None
    except Invalid as invalid:
        raise Invalid(f"The map in this archive cannot be restored. {invalid.message}") from None
    Picture.objects.filter(campaign=campaign).update(**msgspec.structs.asdict(details))
