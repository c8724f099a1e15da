import pytest
from django.core.management import CommandError, call_command

from campaign.campaigns import find_campaign
from tests.archive.stories import CANARY, seen_by_gm, sewers


@pytest.fixture
def campaign(db):
    return sewers()


def test_an_exported_archive_is_restored_under_a_name_that_is_free(campaign, tmp_path):
    call_command("export", "under the city", "--format", "archive", "-o", tmp_path)
    archive = tmp_path / "under-the-city.wellworn"
    with pytest.raises(CommandError, match="--name"):
        call_command("restore", archive)
    call_command("restore", archive, "--name", "Copy")
    assert seen_by_gm(find_campaign("Copy")) == seen_by_gm(campaign)


@pytest.mark.parametrize("kind", ["csv", "markdown", "html"])
@pytest.mark.parametrize("whose", [[], ["--as-player", "Troll"], ["--with-secrets"]])
def test_an_export_goes_to_standard_output_and_holds_secrets_only_if_asked_to(campaign, capsysbinary, kind, whose):
    call_command("export", campaign.name, "--format", kind, *whose)
    printed = capsysbinary.readouterr().out
    assert b"Troll" in printed
    assert (CANARY.encode() in printed) == ("--with-secrets" in whose)


def test_a_failed_export_leaves_the_old_file_as_it_was(campaign, tmp_path):
    old = tmp_path / "old.wellworn"
    old.write_text("Last week's")
    campaign.seal = "damaged"
    campaign.save(update_fields=["seal"])
    with pytest.raises(CommandError, match="damaged"):
        call_command("export", campaign.name, "--format", "archive", "-o", old)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("old.wellworn", "Last week's")]
    with pytest.raises(CommandError, match=r"Cannot write .*nowhere"):
        call_command("export", campaign.name, "--format", "csv", "-o", tmp_path / "nowhere" / "x.csv")
