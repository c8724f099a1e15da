from django.apps import AppConfig


class MapsConfig(AppConfig):
    name = "tracker.games.catacombs.maps"

    def ready(self) -> None:
        from campaign.exchange.archive.format import Attachment, register
        from tracker.games.catacombs.maps.pictures import pack, unpack

        register(Attachment("map", pack, unpack))
