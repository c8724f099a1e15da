"""An archive is restored whole, or refused whole with the reason."""

import json
from zipfile import ZIP_BZIP2

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign.exchange.archive import format
from campaign.exchange.archive.format import CHECKSUMS, ENTRIES, MANIFEST
from campaign.models import Campaign, Entry
from campaign.rules.refusals import Refusal
from tests.archive.files import archive_of, forged, restored, unzipped, with_manifest, with_new_checksums, zipped
from tests.archive.stories import STORIES, seen_by_gm

pytestmark = pytest.mark.django_db


@pytest.fixture(scope="module")
def archives(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic():
        made = {game: archive_of(story()) for game, story in STORIES.items()}
        transaction.set_rollback(True)
    return made


def refusal_of(archive):
    with pytest.raises(Refusal) as refused:
        restored(archive)
    assert not Campaign.with_arriving.exists()
    assert not Entry.objects.exists()
    return refused.value.message


def without(members, name):
    return {each: content for each, content in members.items() if each != name}


def with_lines(members, choose):
    return members | {ENTRIES: b"".join(choose(members[ENTRIES].splitlines(keepends=True)))}


def reworded(members):
    return members | {ENTRIES: members[ENTRIES].replace(b"Down the well", b"Up the ladder")}


TAMPERING = {
    "nothing": (lambda m: b"", "not a Wellworn archive"),
    "a spreadsheet": (lambda m: b"who,to\n", "not a Wellworn archive"),
    "another ZIP": (lambda m: zipped({"readme.txt": b""}), "not a Wellworn archive"),
    "another manifest": (lambda m: zipped(with_manifest(m, format="other")), "not a Wellworn archive"),
    "bytes added": (lambda m: zipped(m) + b"\n", "its end was altered"),
    "a newer format": (lambda m: zipped(with_manifest(without(m, CHECKSUMS), version=2)), "newer release"),
    "a newer game": (lambda m: with_new_checksums(with_manifest(m, game="dungeon")), "newer release"),
    "a newer kind of file": (lambda m: with_new_checksums(m | {"files/music/a.ogg": b""}), "newer release"),
    "a newer event": (
        lambda m: forged(m, map(json.loads, m[ENTRIES].replace(b"started.1", b"started.9").splitlines())),
        "newer release",
    ),
    "a correction of nothing": (
        lambda m: forged(m, map(json.loads, m[ENTRIES].replace(b'["back"]', b'["gone"]').splitlines())),
        "corrects an entry that is not in the story",
    ),
    "renamed": (lambda m: zipped(with_manifest(m, name="Mine")), "manifest.json” does not match its checksum"),
    "reworded": (lambda m: zipped(reworded(m)), "entries.jsonl” does not match its checksum"),
    "reworded under new checksums": (lambda m: with_new_checksums(reworded(m)), "Entry 7"),
    "no checksums": (lambda m: zipped(without(m, CHECKSUMS)), "SHA256SUMS” is missing"),
    "no entries": (lambda m: with_new_checksums(without(m, ENTRIES)), "entries.jsonl” is missing"),
    "a stowaway": (lambda m: zipped(m | {"extra": b""}), "does not belong"),
    "a path out of its folder": (lambda m: with_new_checksums(m | {"files/map/../../x": b""}), "does not belong"),
    "the last entry dropped": (lambda m: with_new_checksums(with_lines(m, lambda ls: ls[:-1])), "does not end at"),
    "an entry dropped": (lambda m: with_new_checksums(with_lines(m, lambda ls: ls[:4] + ls[5:])), "5"),
    "an entry repeated": (lambda m: with_new_checksums(with_lines(m, lambda ls: ls + ls[-1:])), "more entries"),
    "half an entry": (lambda m: with_new_checksums(with_lines(m, lambda ls: [ls[0][:40]])), "entry 1 cannot be read"),
    "deep nesting": (lambda m: zipped(m | {MANIFEST: b'{"a":' + b"[" * 200_000}), "cannot be read"),
    "another packing": (lambda m: zipped(m, ZIP_BZIP2), "not packed as"),
    "too many entries": (lambda m: with_new_checksums(with_manifest(m, entries=10**7)), "at most 1,000,000"),
    "too many files": (lambda m: zipped(m | {f"{n:0200}": b"" for n in range(2000)}), "far more files"),
}


@pytest.mark.parametrize(("tamper", "reason"), TAMPERING.values(), ids=TAMPERING)
def test_a_bad_archive_is_refused_with_the_reason(archives, tamper, reason):
    assert reason in refusal_of(tamper(unzipped(archives["catacombs"])))


def test_an_archive_cut_off_anywhere_says_so(archives):
    archive = archives["sewers"]
    for length in [*range(4, len(archive), 97), len(archive) - 1]:
        assert "cut off" in refusal_of(archive[:length])


@pytest.mark.parametrize(
    ("module", "limit", "reason"),
    [
        (format, "MOST_ENTRY_BYTES", "up to number 2 are larger"),
        (format, "MOST_BYTES_A_THOUSAND", "up to number 2 are larger"),
        (format, "MOST_UNPACKED_BYTES", "may unpack to at most"),
    ],
)
def test_nothing_is_unpacked_past_a_limit(archives, monkeypatch, module, limit, reason):
    first_entry = unzipped(archives["sewers"])[ENTRIES].splitlines(keepends=True)[0]
    monkeypatch.setattr(module, limit, len(first_entry) + 1)
    assert reason in refusal_of(archives["sewers"])


def outcome_of(archive):
    """The last seal of the restored log, once the campaign has been read through, or None if it was refused."""
    with transaction.atomic():
        try:
            campaign = restored(archive)
        except Refusal:
            assert not Campaign.with_arriving.exists()
            return None
        seen_by_gm(campaign)
        transaction.set_rollback(True)
    return campaign.seal


@pytest.mark.once
@settings(max_examples=150)
@given(st.lists(st.tuples(st.integers(-400, 4000), st.integers(1, 255)), min_size=1, max_size=3))
def test_changed_bytes_are_refused_unless_they_change_nothing_in_the_campaign(archives, changes):
    archive = bytearray(archives["sewers"])
    for place, bits in changes:
        archive[place % len(archive)] ^= bits
    assert outcome_of(bytes(archive)) in (None, json.loads(unzipped(archives["sewers"])[MANIFEST])["seal"])


def slots(value):
    """Every place in a JSON document that holds a value."""
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(inner, dict | list):
            yield from slots(inner)


ODDITIES = [
    None,
    True,
    -1,
    0,
    2**63,
    1e308,
    "",
    "x" * 500,
    "\0",
    "\ud800",
    "there",
    [],
    [[]],
    {},
    "0001-01-01T00:00:00+01:00",
]


@settings(max_examples=40)
@given(st.sampled_from(list(STORIES)), st.randoms(use_true_random=True))
def test_a_forged_archive_is_refused_or_gives_a_campaign_that_can_be_read(archives, game, random):
    members = unzipped(archives[game])
    entries = [json.loads(line) for line in members[ENTRIES].splitlines()]
    holder, key = random.choice([slot for entry in entries for slot in slots(entry)])
    if random.random() < 0.2:
        del holder[key]
    else:
        holder[key] = random.choice(ODDITIES)
    archive = forged(members, entries)
    assert outcome_of(archive) in (None, json.loads(unzipped(archive)[MANIFEST])["seal"])
