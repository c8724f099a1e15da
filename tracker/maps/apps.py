from django.apps import AppConfig


class MapsConfig(AppConfig):
    name = "tracker.maps"

    def ready(self) -> None:
        from campaign.exchange.archive.attachments import Attachment, register
        from tracker.maps.archiving import pack, unpack

        register(Attachment("map", pack, unpack))
