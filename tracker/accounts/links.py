"""Making and finding the links that let people in."""

import hashlib
import secrets
from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from campaign.models import Campaign
from tracker.accounts.models import Grant, Link, User

INVITATION_LIFE = timedelta(days=7)
# These stand in for a password, and are made for someone who is waiting for them.
RECOVERY_LIFE = timedelta(days=1)


def make_link(grant: Grant, **about: object) -> str:
    """Returns the new link's path. It cannot be shown again, since only its digest is kept."""
    now = timezone.now()
    Link.objects.filter(expires_at__lte=now).delete()
    token = secrets.token_urlsafe(24)
    life = RECOVERY_LIFE if grant in (Grant.SEAT, Grant.ACCOUNT) else INVITATION_LIFE
    Link.objects.create(digest=_digest(token), grant=grant, expires_at=now + life, **about)
    return reverse("join", args=[token])


def find_link(token: str) -> Link | None:
    return Link.objects.open().select_related("campaign", "seat", "account").filter(digest=_digest(token)).first()


def owner_link() -> str | None:
    """A link that makes the site's owner, for as long as there is none."""
    return None if User.objects.filter(is_owner=True).exists() else make_link(Grant.OWNER)


def gm_link(campaign: Campaign) -> str:
    return make_link(Grant.GM, campaign=campaign)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
