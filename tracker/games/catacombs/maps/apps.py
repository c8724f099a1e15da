from django.apps import AppConfig


class MapsConfig(AppConfig):
    name = "tracker.games.catacombs.maps"

    def ready(self) -> None:
        from campaign.exchange.archive.format import Attachment, register
        from tracker.games.catacombs.maps import pictures

        register(Attachment("map", pictures.pack_for_archive, pictures.unpack_from_archive))
