"""A campaign played through the ledger, with no accounts or pages."""

from contextlib import contextmanager

import pytest
from django.db import connection

from campaign import ledger
from campaign.campaigns import create_campaign
from campaign.log import head
from campaign.migrations import _triggers
from campaign.rules.actor import COMMAND_LINE, Actor
from campaign.rules.refusals import Refusal
from campaign.search import Filters
from campaign.viewer import Viewer


def request(action, **fields):
    """Write `from_` and `with_` for the two fields that are Python keywords."""
    return {"action": action} | {key.rstrip("_"): value for key, value in fields.items()}


class Story:
    def __init__(self, game, name="Test"):
        self.campaign = create_campaign(name, game)

    def do(self, action, by=COMMAND_LINE, **fields):
        return ledger.record(self.campaign, by, request(action, **fields))

    def refused(self, action, **fields):
        """The refusal, which must have recorded nothing."""
        before = self.campaign.entries.count()
        with pytest.raises(Refusal) as refused:
            self.do(action, **fields)
        assert self.campaign.entries.count() == before
        return refused.value

    def viewer(self, by=COMMAND_LINE):
        head.refresh(self.campaign)
        return Viewer.of(self.campaign, by)

    def id(self, name):
        return self.viewer().state.named(name)[0]

    def player(self, name):
        return Actor(f"player-{name}", f"{name}'s player", is_gm=False, characters=frozenset([self.id(name)]))

    def character(self, name, by=COMMAND_LINE):
        return next(each for each in self.viewer(by).report()["characters"] if each["name"] == name)

    def trips(self, name, by=COMMAND_LINE):
        return sum(path["trips"] for path in self.character(name, by)["paths"])

    def ids(self, by=COMMAND_LINE, **filters):
        return [told.id for told in self.viewer(by).journal.all(Filters(**filters))]

    def told(self, entry, by=COMMAND_LINE):
        return self.viewer(by).journal.get(entry)


@contextmanager
def entries_unguarded():
    """Lets a test damage the log, as only a failing disk or a careless administrator could."""
    with connection.cursor() as cursor:
        connection.check_constraints()
        for statement in _triggers.REMOVE[connection.vendor]:
            cursor.execute(statement)
        yield
        connection.check_constraints()
        for statement in _triggers.INSTALL[connection.vendor]:
            cursor.execute(statement)
