"""A campaign's Discord webhook, how far its news has been posted, and the messages that told it."""

from django.db import models

from campaign.models import Campaign


class Posts(models.TextChoices):
    MILESTONES = "milestones", "Milestones and recaps"
    ENTRIES = "entries", "Every entry"
    NOTHING = "nothing", "No news"


class Extra(models.TextChoices):
    TEST = "test", "A test"
    RECAP = "recap", "The latest session’s recap"


class Webhook(models.Model):
    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="webhook")
    discord_id = models.CharField(max_length=22)
    token = models.CharField(max_length=128)
    thread = models.CharField(max_length=22, blank=True)
    posts = models.CharField(max_length=10, choices=Posts, default=Posts.MILESTONES)
    extra = models.CharField(max_length=10, choices=Extra, blank=True, help_text="What the GM has asked to have sent.")

    posted_to = models.PositiveIntegerField(help_text="Position of the last entry that has been dealt with.")
    seen_version = models.PositiveIntegerField(help_text="The campaign's table_version when all had been posted.")
    checked_to = models.PositiveIntegerField(default=0, help_text="Corrections up to here have outdated their posts.")
    hidden = models.JSONField(default=list, help_text="Ids of what was hidden from the table at that point.")
    gone = models.BooleanField(default=False, help_text="Discord no longer knows it, so it is never called again.")
    failures = models.PositiveIntegerField(default=0, help_text="In a row, since the last delivery.")
    status = models.TextField(blank=True, help_text="How the last delivery went, in words for the GM.")
    tried_at = models.DateTimeField(null=True)
    paused_until = models.DateTimeField(null=True, help_text="Discord asked not to be called before this.")

    standing = models.BooleanField(default=False, help_text="Whether one message is kept up to date, to be pinned.")
    standing_id = models.CharField(max_length=22, blank=True, help_text="That message's id, once it has been posted.")
    standing_text = models.TextField(blank=True, help_text="What it says, less the time of saying it.")
    standing_version = models.PositiveIntegerField(null=True, help_text="The table_version that it tells of.")
    standing_at = models.DateTimeField(null=True, help_text="When it was last posted or edited.")

    def __str__(self) -> str:
        return f"webhook {self.discord_id}"

    def change(self, **fields: object) -> None:
        """Unlike `save`, this cannot bring back a webhook that the GM has disconnected meanwhile."""
        Webhook.objects.filter(pk=self.pk).update(**fields)


class Post(models.Model):
    """A message of news, remembered so that it can be edited when the table may no longer read all of it."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="posted")
    discord_id = models.CharField(max_length=22)
    parts = models.JSONField(help_text="What it tells of, as a list of `messages.Part`.")
    content = models.TextField()
    outdated_at = models.PositiveIntegerField(
        null=True, db_index=True, help_text="The log's position when it was last found to need checking."
    )

    def __str__(self) -> str:
        return f"message {self.discord_id}"
