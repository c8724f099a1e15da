from msgspec import Struct

from campaign.storage.releases import Migrations

MANIFEST = "wellworn-backup.json"


class Manifest(Struct):
    vendor: str
    migrations: Migrations
    fingerprint: str = ""
