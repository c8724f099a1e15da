"""A campaign's picture, and where it lies on the sheet that the pins are in."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import models, transaction
from django.utils import timezone

from campaign.models import Campaign

SHEET_WIDTH = 1000


def pictures_folder() -> Path:
    return Path(settings.MEDIA_ROOT, "maps")


def set_aside(folder: Path) -> None:
    """A picture that is no longer shown may be the only copy, so it is kept, and is in every backup."""
    kept = Path(settings.MEDIA_ROOT, "old-maps")
    kept.mkdir(exist_ok=True)
    folder.replace(kept / f"{timezone.now():%Y-%m-%d}-{folder.name}")


def cascade_with_files(collector: Any, field: Any, pictures: Iterable["Picture"], using: str) -> None:
    for picture in pictures:
        picture.set_files_aside()
    models.CASCADE(collector, field, pictures, using)  # type: ignore[arg-type]


class Picture(models.Model):
    campaign = models.OneToOneField(Campaign, cascade_with_files, related_name="+")
    key = models.CharField(max_length=32, unique=True, help_text="Names its folder. Each upload has a new one.")
    width = models.PositiveIntegerField(help_text="In pixels, once upright.")
    height = models.PositiveIntegerField()
    shared = models.BooleanField(default=False)
    left = models.FloatField(default=0, help_text="In the units of the pins, as are the next two.")
    top = models.FloatField(default=0)
    span = models.FloatField(default=SHEET_WIDTH, help_text="From its left edge to its right.")

    def __str__(self) -> str:
        return self.key

    @property
    def folder(self) -> Path:
        return pictures_folder() / self.key

    @property
    def depth(self) -> float:
        return self.span * self.height / self.width

    def set_files_aside(self) -> None:
        """Once the transaction that lets go of them has been committed."""
        folder = self.folder
        transaction.on_commit(lambda: set_aside(folder), robust=True)
