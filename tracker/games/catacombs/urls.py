from django.urls import include, path

from tracker.games.catacombs import clock, house, planner, views

urlpatterns = [
    path("c/<slug:slug>/places/", views.places, name="places"),
    path("c/<slug:slug>/places/<slug:place_id>/", views.place, name="place"),
    path("c/<slug:slug>/paths/", views.paths, name="paths"),
    path("c/<slug:slug>/paths/<slug:place_id>/<slug:other_id>/", views.path, name="path"),
    path("c/<slug:slug>/no-clock/", clock.decline_clock, name="decline-clock"),
    path("c/<slug:slug>/rules/edit/<slug:part>/", house.edit_rules, name="edit-rules"),
    path("c/<slug:slug>/rules/file/", house.save_rules, name="save-rules"),
    path("c/<slug:slug>/rules/load/", house.load_rules, name="load-rules"),
    path("", include("tracker.games.catacombs.maps.urls")),
    path("c/<slug:slug>/planner/", planner.planner, name="planner"),
]
