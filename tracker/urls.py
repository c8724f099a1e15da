from django.urls import include, path

from tracker.games.seam import game_routes

urlpatterns = [
    path("", include("tracker.accounts.urls")),
    path("", include("tracker.api.urls")),
    path("", include("tracker.exports.urls")),
    path("", include("tracker.history.urls")),
    path("", include("tracker.play.urls")),
    path("", include("tracker.live.urls")),
    path("", include("tracker.imports.urls")),
    *game_routes(),
]

handler400 = "tracker.web.errors.bad_request"
handler403 = "tracker.web.errors.forbidden"
handler404 = "tracker.web.errors.not_found"
handler500 = "tracker.web.errors.server_error"
