"""An account, its seat in a campaign, and a link that grants either."""

import secrets

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone

from campaign.models import Campaign
from campaign.rules.actor import Actor

NAME_LENGTH = 60


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username=User.normalize_username(username or ""))


class User(AbstractBaseUser):
    username = models.CharField(max_length=NAME_LENGTH, unique=True)
    name = models.CharField(max_length=NAME_LENGTH)
    is_owner = models.BooleanField(default=False, help_text="Runs the site, and may invite other GMs to it.")
    may_host = models.BooleanField(default=False, help_text="May start campaigns.")

    USERNAME_FIELD = "username"
    objects = UserManager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["is_owner"], condition=models.Q(is_owner=True), name="one_owner")
        ]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def normalize_username(cls, username: str) -> str:
        """Phones capitalise the first letter, so case never tells two accounts apart."""
        return super().normalize_username(username).casefold()


class Role(models.TextChoices):
    GM = "gm", "GM"
    PLAYER = "player", "Player"
    TV = "tv", "TV"


def new_actor_id() -> str:
    return secrets.token_hex(8)


class Member(models.Model):
    """A seat at one table."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.CASCADE, related_name="seats")
    actor_id = models.CharField(max_length=64, default=new_actor_id, help_text="Signs entries. Stays with the seat.")
    name = models.CharField(max_length=NAME_LENGTH)
    role = models.CharField(max_length=10, choices=Role, default=Role.PLAYER)
    characters = models.JSONField(default=list, help_text="Ids of the characters that they play.")
    seen_session = models.PositiveIntegerField(null=True, blank=True, help_text="The last that a player saw or read.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_seat_each")]

    def __str__(self) -> str:
        return self.name

    @property
    def is_gm(self) -> bool:
        return self.role == Role.GM

    @property
    def is_tv(self) -> bool:
        return self.role == Role.TV

    def has_seen(self, session: int) -> None:
        if session != self.seen_session:
            self.seen_session = session
            Member.objects.filter(pk=self.pk).update(seen_session=session)

    @property
    def actor(self) -> Actor:
        return Actor(
            id=self.actor_id,
            name=self.name,
            is_gm=self.is_gm,
            characters=frozenset(self.characters),
            may_record=self.is_gm or self.campaign.players_may_record,
        )


class VacatedCharacter(models.Model):
    """A character whom some seat has stopped playing. They may know secrets, so only a GM gives them out again."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="vacated_characters")
    character = models.CharField(max_length=100)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "character"], name="vacated_once")]

    def __str__(self) -> str:
        return self.character


class Grant(models.TextChoices):
    OWNER = "owner", "The site's owner"
    HOST = "host", "A GM with campaigns of their own"
    GM = "gm", "A GM"
    PLAYER = "player", "Any player"
    CHARACTER = "character", "One character's player"
    TV = "tv", "A TV, which shows only the display"
    SEAT = "seat", "A seat on a new device"
    ACCOUNT = "account", "An account, to recover it"


class LinkQuerySet(models.QuerySet["Link"]):
    def open(self) -> "LinkQuerySet":
        return self.filter(expires_at__gt=timezone.now())


class Link(models.Model):
    """A secret address that lets someone in. Using it up, or revoking it, deletes it."""

    digest = models.CharField(max_length=64, unique=True, help_text="Of the token, which is never stored.")
    grant = models.CharField(max_length=10, choices=Grant)
    expires_at = models.DateTimeField()
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="links")
    character = models.CharField(max_length=100, blank=True)
    seat = models.ForeignKey(Member, models.CASCADE, null=True, related_name="handovers")
    account = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    made_by = models.ForeignKey(Member, models.CASCADE, null=True, related_name="links")

    objects = LinkQuerySet.as_manager()

    def __str__(self) -> str:
        return self.get_grant_display()

    @property
    def works_once(self) -> bool:
        return self.grant != Grant.PLAYER
