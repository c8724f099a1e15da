"""A piece of background work, with its progress and its result."""

import time
import uuid
from pathlib import Path

from django.conf import settings
from django.db import models
from django.utils import timezone

from campaign.models import Campaign

SECONDS_BETWEEN_REPORTS = 0.3


def jobs_folder() -> Path:
    folder = Path(settings.DATA_DIR) / "jobs"
    folder.mkdir(exist_ok=True)
    return folder


class JobQuerySet(models.QuerySet["Job"]):
    def unfinished(self) -> "JobQuerySet":
        return self.filter(finished_at=None)

    def due(self) -> "JobQuerySet":
        """Includes running jobs, since one whose process was killed still says that it is running."""
        return self.unfinished().filter(run_at__lte=timezone.now()).order_by("run_at")


class Job(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    task = models.CharField(max_length=60)
    key = models.CharField(max_length=100, blank=True, help_text="No two unfinished jobs of a task share one.")
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="jobs")
    arguments = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempts = models.PositiveIntegerField(default=0)
    mishaps = models.PositiveIntegerField(default=0, help_text="Attempts that ended in a crash or a killed process.")
    created_at = models.DateTimeField(default=timezone.now)
    run_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)
    step = models.TextField(blank=True)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)

    objects = JobQuerySet.as_manager()

    _reported_at = 0.0

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["task", "key"], condition=models.Q(finished_at=None) & ~models.Q(key=""), name="job_key"
            )
        ]
        indexes = [models.Index(fields=["run_at"], condition=models.Q(finished_at=None), name="job_unfinished")]

    def __str__(self) -> str:
        return f"{self.task} {self.id}"

    @property
    def finished(self) -> bool:
        return self.finished_at is not None

    @property
    def folder(self) -> Path:
        """For the job's own files, which go when it does."""
        folder = jobs_folder() / str(self.id)
        folder.mkdir(exist_ok=True)
        return folder

    def report(self, done: int, total: int, step: str = "") -> None:
        """Moves the progress bar. Cheap enough to call for every row."""
        if step != self.step or time.monotonic() - self._reported_at >= SECONDS_BETWEEN_REPORTS:
            self.change(done=done, total=total, step=step)
            self._reported_at = time.monotonic()

    def change(self, **fields: object) -> None:
        """Unlike `save`, this is harmless when the job was deleted with its campaign meanwhile."""
        Job.objects.filter(id=self.id).update(**fields)
        for name, value in fields.items():
            setattr(self, name, value)
