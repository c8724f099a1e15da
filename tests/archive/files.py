"""Archives as bytes, and ways to tamper with them."""

import hashlib
import json
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec

from campaign.exchange.archive.format import CHECKSUMS, ENTRIES, MANIFEST, Record
from campaign.exchange.archive.reader import Archive
from campaign.exchange.archive.writer import write_archive
from campaign.ledger.transfer import entries_of
from campaign.projections.verify import verify
from campaign.rules.actor import ONLOOKER
from campaign.viewer import Viewer
from tests.archive.stories import seen, seen_by_gm


def archive_of(campaign):
    out = BytesIO()
    write_archive(campaign, out)
    return out.getvalue()


def restored(archive):
    return Archive(BytesIO(archive)).restore()


def assert_alike(campaign, copy):
    assert list(entries_of(copy)) == list(entries_of(campaign))
    assert seen_by_gm(copy) == seen_by_gm(campaign)
    assert seen(Viewer.of(copy, ONLOOKER)) == seen(Viewer.of(campaign, ONLOOKER))
    assert not verify(copy)


def unzipped(archive):
    with ZipFile(BytesIO(archive)) as package:
        return {name: package.read(name) for name in package.namelist()}


def zipped(members, method=ZIP_DEFLATED):
    out = BytesIO()
    with ZipFile(out, "w", method) as package:
        for name, content in members.items():
            package.writestr(name, content)
    return out.getvalue()


def with_new_checksums(members):
    members = {name: content for name, content in members.items() if name != CHECKSUMS}
    listing = "".join(f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in members.items())
    return zipped(members | {CHECKSUMS: listing})


def with_manifest(members, **changes):
    return members | {MANIFEST: json.dumps(json.loads(members[MANIFEST]) | changes).encode()}


def forged(members, entries):
    """An archive of these entries, with every seal and checksum made good."""
    seal, lines = "", []
    for entry in entries:
        try:
            seal = msgspec.json.decode(json.dumps(entry), type=Record).as_entry().seal_after(seal)
        except (msgspec.DecodeError, OverflowError):
            seal = ""
        lines.append(json.dumps(entry | {"seal": seal}).encode() + b"\n")
    return with_new_checksums(with_manifest(members, seal=seal, entries=len(lines)) | {ENTRIES: b"".join(lines)})
