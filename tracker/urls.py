from django.urls import include, path

urlpatterns = [
    path("", include("tracker.accounts.urls")),
    path("", include("tracker.api.urls")),
    path("", include("tracker.campaigns.urls")),
    path("", include("tracker.connections.urls")),
    path("", include("tracker.exports.urls")),
    path("", include("tracker.history.urls")),
    path("", include("tracker.maps.urls")),
    path("", include("tracker.members.urls")),
    path("", include("tracker.planner.urls")),
    path("", include("tracker.play.urls")),
    path("", include("tracker.live.urls")),
    path("", include("tracker.imports.urls")),
]

handler400 = "tracker.errors.bad_request"
handler403 = "tracker.errors.forbidden"
handler404 = "tracker.errors.not_found"
handler500 = "tracker.hosting.guards.server_error"
