import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from campaign.jobs.models import Job
from campaign.models import Campaign
from tests.accounts.seats import client_for, make_gm, make_player, make_user
from tests.archive.files import archive_of, restored, unzipped, with_manifest, with_new_checksums
from tests.archive.stories import CANARY, do, seen_by_gm, sewers
from tests.support.jobs import run_due
from tracker.exports import views

DOWNLOAD = "/c/under-the-city/export/download/"


@pytest.fixture
def campaign(db):
    return sewers()


@pytest.fixture
def long_campaign(campaign, monkeypatch):
    monkeypatch.setattr(views, "LONGEST_TO_WAIT_FOR", 5)
    return campaign


def upload(client, archive, name=""):
    return client.post("/restore/", {"archive": SimpleUploadedFile("old.wellworn", archive), "name": name})


def test_a_short_campaign_downloads_at_once(campaign):
    reply = client_for(make_gm(campaign)).get(DOWNLOAD, {"format": "archive"})
    assert reply["Content-Disposition"] == 'attachment; filename="under-the-city.wellworn"'
    assert restored(reply.getvalue()).seal == campaign.seal


def test_a_player_is_neither_offered_nor_given_the_archive(campaign):
    player = client_for(make_player(campaign, "Troll"))
    assert "format=archive" not in player.get("/c/under-the-city/export/").text
    assert player.get(DOWNLOAD, {"format": "archive"}).status_code == 403
    assert CANARY.encode() not in player.get(DOWNLOAD, {"format": "csv"}).getvalue()


@pytest.mark.parametrize("query", [{}, {"format": "csv", "session": "x"}, {"format": "csv", "session": 10**30}])
def test_a_broken_link_leads_back_to_the_choices(campaign, query):
    reply = client_for(make_gm(campaign)).get(DOWNLOAD, query)
    assert reply.status_code == 422
    assert 'role="alert"' in reply.text


def test_a_long_campaign_is_written_in_the_background_for_whoever_asked_and_nobody_else(long_campaign):
    member = make_gm(long_campaign)
    gm = client_for(member)
    page = gm.get(DOWNLOAD, {"format": "csv", "secrets": "true"}).url
    assert gm.get(DOWNLOAD, {"format": "csv", "secrets": "true"}).url == page
    assert "<progress" in gm.get(page).text
    assert gm.get(page + "file/").status_code == 404
    run_due()
    assert "under-the-city-journal-with-secrets.csv is ready" in gm.get(page).text
    assert CANARY.encode() in gm.get(page + "file/").getvalue()

    assert client_for(make_player(long_campaign)).get(page + "file/").status_code == 404
    member.role = "player"
    member.save()
    assert gm.get(page + "file/").status_code == 404


def test_asking_again_replaces_the_earlier_file(long_campaign):
    gm = client_for(make_gm(long_campaign))
    gm.get(DOWNLOAD, {"format": "markdown"})
    run_due()
    earlier = Job.objects.get().folder
    gm.get(DOWNLOAD, {"format": "markdown"})
    assert not Job.objects.get().finished
    assert not earlier.exists()


def test_secrets_do_not_make_a_campaign_long_for_a_player(campaign, monkeypatch):
    monkeypatch.setattr(views, "LONGEST_TO_WAIT_FOR", campaign.entries.filter(gm_only=False).count())
    do(campaign, "note", text="Psst", gm_only=True)
    assert client_for(make_player(campaign)).get(DOWNLOAD, {"format": "csv"}).status_code == 200


def test_an_uploaded_archive_becomes_a_new_campaign_of_the_uploaders_once_even_if_the_job_runs_again(campaign):
    user = make_user(may_host=True)
    host = client_for(user)
    page = upload(host, archive_of(campaign), "Second life").url
    assert "<progress" in host.get(page).text
    assert client_for(make_user(may_host=True)).get(page).status_code == 404
    run_due()
    Job.objects.update(state="running", finished_at=None)
    run_due()

    copy = Campaign.objects.exclude(pk=campaign.pk).get()
    assert host.get(page).url == "/c/second-life/"
    assert seen_by_gm(copy) == seen_by_gm(campaign)
    assert list(copy.members.values_list("user", "role")) == [(user.pk, "gm")]
    assert not list(Job.objects.get().folder.iterdir())


def test_restoring_with_no_name_makes_no_twins(campaign):
    user = make_user(may_host=True)
    for _ in range(3):
        upload(client_for(user), archive_of(campaign), "")
        run_due()
    names = user.seats.order_by("pk").values_list("campaign__name", flat=True)
    assert list(names) == [campaign.name + ending for ending in ("", " (restored)", " (restored 2)")]


def test_a_cut_off_upload_is_refused_beside_its_field(campaign):
    reply = upload(client_for(make_user(may_host=True)), archive_of(campaign)[:-9], "Kept")
    assert reply.status_code == 422
    assert "cut off" in reply.text
    assert 'value="Kept"' in reply.text
    assert not Job.objects.exists()


def test_damage_found_while_restoring_is_shown_and_leaves_nothing(campaign):
    host = client_for(make_user(may_host=True))
    page = upload(host, with_new_checksums(with_manifest(unzipped(archive_of(campaign)), seal="0"))).url
    run_due()
    assert "altered or damaged" in host.get(page).text
    assert Campaign.objects.count() == 1
