import sys
from io import BytesIO

import pytest

from campaign.campaigns import create_campaign
from campaign.exchange.archive import format, reader
from campaign.exchange.archive.format import ENTRIES, Attachment
from campaign.exchange.archive.writer import keep_archive, write_archive
from campaign.models import Campaign
from campaign.projections.verify import verify
from campaign.rules.actor import ONLOOKER
from campaign.rules.refusals import Invalid
from campaign.viewer import Viewer
from tests.accounts.seats import make_gm
from tests.archive.files import archive_of, assert_alike, restored, unzipped
from tests.archive.stories import STORIES, do, seen_by_gm, sewers
from tracker.api.tokens import make_token
from tracker.discord.webhooks import connect

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("game", STORIES)
def test_a_restored_campaign_is_the_same_for_the_gm_and_for_the_table_and_plays_on(game):
    campaign = STORIES[game]()
    copy = restored(archive_of(campaign))
    assert_alike(campaign, copy)
    assert (copy.name, copy.game) == (campaign.name, game)
    do(copy, "session")
    assert Viewer.of(copy, ONLOOKER).state.session == 3


def test_a_restore_that_is_killed_once_its_log_is_stored_leaves_a_whole_campaign(monkeypatch):
    campaign = sewers()
    monkeypatch.setattr(reader, "play_through", lambda campaign: sys.exit())
    with pytest.raises(SystemExit):
        restored(archive_of(campaign))
    copy = Campaign.objects.exclude(pk=campaign.pk).get()
    [finding] = verify(copy)
    assert finding.startswith("Its restore stopped")
    assert_alike(campaign, copy)


def test_an_empty_campaign_keeps_its_settings():
    campaign = create_campaign("Nothing yet", "sewers")
    campaign.players_may_record = False
    copy = restored(archive_of(campaign))
    copy.refresh_from_db()
    assert (copy.head, copy.players_may_record) == (0, False)


def test_an_archive_holds_authors_as_names_and_no_account_token_or_webhook():
    campaign = sewers()
    gm = make_gm(campaign, "Morag")
    do(campaign, "note", gm.actor, text="Mine.")
    secret = make_token(gm, "Bot")
    connect(campaign, {"discord_id": "1" * 18, "token": "hook" * 10}, "entries")
    archive = archive_of(campaign)

    everything = b"".join(unzipped(archive).values()).decode()
    for private in (secret, gm.tokens.get().digest, "hookhook", "1" * 18, gm.user.password, gm.user.username):
        assert private not in everything
    copy = restored(archive)
    assert not copy.members.exists()
    assert seen_by_gm(copy)["journal"][-1]["author"] == "Morag"
    assert make_gm(copy, "Morag").actor.id != gm.actor.id


def test_entries_recorded_while_it_is_written_are_left_for_the_next_archive():
    campaign = sewers()
    do(Campaign.objects.get(), "note", text="Meanwhile")
    assert restored(archive_of(campaign)).head == campaign.head


def test_it_can_be_written_down_a_pipe():
    class Pipe(BytesIO):
        def seek(self, *_):
            raise OSError

    campaign, pipe = sewers(), Pipe()
    write_archive(campaign, pipe)
    assert restored(pipe.getvalue()).seal == campaign.seal


def test_attached_files_come_back_and_may_refuse_the_whole_archive(monkeypatch):
    back = {}

    def unpack(campaign, files):
        if back:
            raise Invalid("Not a picture.")
        back.update({name: path.read_bytes() for name, path in files.items()})

    sketch = Attachment("sketch", lambda campaign: {"a.json": b"{}", "b.png": b"x" * 200_000}, unpack)
    monkeypatch.setitem(format.attachments, "sketch", sketch)
    archive = archive_of(sewers())
    restored(archive)
    assert back == {"a.json": b"{}", "b.png": b"x" * 200_000}
    with pytest.raises(Invalid, match="Not a picture"):
        restored(archive)
    assert Campaign.objects.count() == 2


def test_a_damaged_log_is_not_passed_off_as_a_good_archive_but_is_still_kept_before_a_deletion():
    campaign = sewers()
    campaign.seal = "0" * 32
    with pytest.raises(Invalid, match="wellworn verify"):
        archive_of(campaign)
    assert unzipped(keep_archive(campaign).read_bytes())[ENTRIES].count(b"\n") == campaign.head


def test_an_archive_that_cannot_be_kept_says_so(settings):
    (settings.DATA_DIR / "archives").touch()
    with pytest.raises(Invalid, match="nothing was deleted"):
        keep_archive(create_campaign("Doomed", "sewers"))
