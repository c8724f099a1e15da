from django.apps import AppConfig


class LiveConfig(AppConfig):
    name = "tracker.live"

    def ready(self) -> None:
        from campaign.ledger.listeners import on_commit
        from tracker.live.bell import bell
        from tracker.live.poller import poller

        on_commit(lambda campaign_id: poller.hurry())
        on_commit(lambda campaign_id: bell.ring())
