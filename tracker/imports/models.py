"""A sheet between being sent and being imported. What was imported is remembered by the log, not here."""

import uuid

from django.db import models, transaction
from django.db.models import ForeignObjectRel
from django.urls import reverse

from campaign.campaigns import delete_campaign
from campaign.exchange.imports.batches import PASTED
from campaign.jobs.models import Job
from campaign.ledger import unit_of_work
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

    @property
    def is_open(self) -> bool:
        """Neither imported, nor being imported."""
        return not (self.imported or (self.job and self.job.arguments["commit"] and not self.job.finished))

    @property
    def is_all_its_campaign_has(self) -> bool:
        """The campaign was begun for a sheet, and would be left with nothing in it."""
        campaign, others = self.campaign, self.campaign.sheet_uploads.exclude(id=self.id)
        if not self.began_campaign or campaign.head or others.exists() or campaign.members.count() > 1:
            return False
        return not _has_been_set_up(campaign)

    def discard(self) -> bool:
        """Returns whether its campaign went with it."""
        with unit_of_work(self.campaign):
            if with_campaign := self.is_all_its_campaign_has:
                delete_campaign(self.campaign)
            else:
                self.delete()
        return with_campaign

    @classmethod
    def receive(cls, campaign: Campaign, name: str, data: bytes) -> "Upload":
        """A grown sheet keeps the columns of the last, and a mended one takes the place and the merges of its draft."""
        upload = cls(campaign=campaign, name=name, data=data)
        earlier = campaign.sheet_uploads.select_related("job").defer("data").order_by("-created_at")
        with transaction.atomic():
            upload.began_campaign = earlier.filter(began_campaign=True).exists()
            if (draft := earlier.filter(name=name, imported=False).first()) and draft.is_open:
                upload.choices = {choice: draft.choices.get(choice, {}) for choice in ("columns", "merges")}
                upload.choices["clock"] = draft.choices.get("clock", False)
                draft.delete()
            elif last := earlier.filter(imported=True).first():
                upload.choices = {"columns": last.choices.get("columns", {}), "clock": last.choices.get("clock", False)}
            upload.save()
        return upload


def _has_been_set_up(campaign: Campaign) -> bool:
    """Whether any feature keeps something for it, such as a map, an invitation or a webhook."""
    relations = (each for each in campaign._meta.get_fields(include_hidden=True) if isinstance(each, ForeignObjectRel))
    return any(
        each.field.model._default_manager.filter(**{each.field.name: campaign}).exists()
        for each in relations
        if each.name not in ("members", "sheet_uploads", "jobs")
    )
