"""A member's key to the API."""

from django.db import models

from tracker.accounts.models import Member


class Token(models.Model):
    """Has whatever rights and view its member has at the time. Revoking it deletes it, as does removing the member."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60)
    digest = models.CharField(max_length=64, unique=True, help_text="Of the secret, which is never stored.")
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_on = models.DateField(null=True)

    def __str__(self) -> str:
        return self.name
