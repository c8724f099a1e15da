"""A sheet between being sent and being imported. What was imported is remembered by the log, not here."""

import uuid

from django.db import models
from django.urls import reverse

from campaign.exchange.sheets.batches import PASTED
from campaign.jobs.models import Job
from campaign.models import Campaign


class Upload(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="sheet_uploads")
    name = models.CharField(max_length=100, blank=True, help_text="Of the file. Pasted cells have none.")
    data = models.BinaryField(help_text="Emptied once it is imported.")
    choices = models.JSONField(default=dict)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+", help_text="Its result is the preview.")
    imported = models.BooleanField(default=False)
    began_campaign = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name or PASTED

    def get_absolute_url(self) -> str:
        return reverse("import-sheet", args=[self.campaign.slug, self.id])
