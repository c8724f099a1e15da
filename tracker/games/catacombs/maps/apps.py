from django.apps import AppConfig


class MapsConfig(AppConfig):
    name = "tracker.games.catacombs.maps"

    def ready(self) -> None:
        from campaign.exchange.archive.format import Attachment, register
        from tracker.games.catacombs.maps.pictures import pack_for_archive as pack
        from tracker.games.catacombs.maps.pictures import unpack_from_archive as unpack

        register(Attachment("map", pack, unpack))
