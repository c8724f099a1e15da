from django.apps import AppConfig


class LiveConfig(AppConfig):
    name = "tracker.live"

    def ready(self) -> None:
        from campaign.ledger.listeners import on_commit
        from tracker.live.pubsub import publisher
        from tracker.live.streams import poller

        on_commit(lambda campaign_id: poller.hurry())
        on_commit(lambda campaign_id: publisher.publish())
