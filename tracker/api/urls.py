from django.urls import path

from tracker.api import connections
from tracker.api.endpoints import api, try_the_api
from tracker.discord.models import Extra

urlpatterns = [
    path("api/docs", try_the_api, name="api-docs"),
    path("api/", api.urls),
    path("c/<slug:slug>/connections/", connections.connections, name="connections"),
    path("c/<slug:slug>/connections/tokens/", connections.new_token, name="new-token"),
    path("c/<slug:slug>/connections/tokens/<int:token_id>/revoke/", connections.revoke_token, name="revoke-token"),
    path("c/<slug:slug>/connections/discord/", connections.connect_discord, name="connect-discord"),
    path("c/<slug:slug>/connections/discord/posts/", connections.choose_posts, name="discord-posts"),
    path("c/<slug:slug>/connections/discord/test/", connections.send_extra, {"extra": Extra.TEST}, name="test-discord"),
    path(
        "c/<slug:slug>/connections/discord/recap/", connections.send_extra, {"extra": Extra.RECAP}, name="discord-recap"
    ),
    path("c/<slug:slug>/connections/discord/disconnect/", connections.disconnect_discord, name="disconnect-discord"),
]
