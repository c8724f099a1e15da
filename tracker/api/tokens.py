"""Making tokens, and finding whose one is."""

import secrets

from django.utils import timezone

from tracker.accounts.links import digest_of
from tracker.accounts.models import Member
from tracker.api.models import Token

MOST_TOKENS_EACH = 20


def make_token(member: Member, name: str) -> str:
    """Returns the secret, which cannot be shown again."""
    secret = f"wellworn_{secrets.token_urlsafe(32)}"
    Token.objects.create(member=member, name=name, digest=digest_of(secret))
    return secret


def member_with(secret: str) -> Member | None:
    try:
        token = Token.objects.select_related("member__campaign").get(digest=digest_of(secret))
    except Token.DoesNotExist:
        return None
    # By the day, so that reading does not keep taking the database's write lock.
    if token.last_used_on != (today := timezone.now().date()):
        Token.objects.filter(pk=token.pk).update(last_used_on=today)
    return token.member
