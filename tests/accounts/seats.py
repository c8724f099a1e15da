"""Seats people at a table, signed in, without going through the links."""

from itertools import count

from django.contrib.auth.hashers import make_password
from django.test import Client

from tracker.accounts.models import Member, Role, User
from tracker.accounts.seats import find_character

_numbers = count(1)


def make_user(name="Gwen", **fields):
    fields.setdefault("username", f"user-{next(_numbers)}")
    return User.objects.create(name=name, password=make_password(fields.pop("password", None)), **fields)


def make_gm(campaign, name="Gwen"):
    return Member.objects.create(campaign=campaign, user=make_user(name, may_host=True), name=name, role=Role.GM)


def make_player(campaign, *characters, name="Pat"):
    """A player of the characters with these names, who must have been recorded already."""
    return Member.objects.create(
        campaign=campaign, user=make_user(name), name=name, characters=character_ids(campaign, *characters)
    )


def character_ids(campaign, *names):
    campaign.refresh_from_db()
    return [find_character(campaign, name) for name in names]


def client_for(person, **options):
    """A test client signed in as a member or a user."""
    client = Client(**options)
    client.force_login(getattr(person, "user", person))
    return client
