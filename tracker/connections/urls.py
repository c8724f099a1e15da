from django.urls import path

from tracker.connections import views
from tracker.discord.models import Extra

urlpatterns = [
    path("c/<slug:slug>/connections/", views.connections, name="connections"),
    path("c/<slug:slug>/connections/tokens/", views.new_token, name="new-token"),
    path("c/<slug:slug>/connections/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke-token"),
    path("c/<slug:slug>/connections/discord/", views.connect_discord, name="connect-discord"),
    path("c/<slug:slug>/connections/discord/posts/", views.choose_posts, name="discord-posts"),
    path("c/<slug:slug>/connections/discord/test/", views.send_extra, {"extra": Extra.TEST}, name="test-discord"),
    path("c/<slug:slug>/connections/discord/recap/", views.send_extra, {"extra": Extra.RECAP}, name="discord-recap"),
    path("c/<slug:slug>/connections/discord/disconnect/", views.disconnect_discord, name="disconnect-discord"),
]
