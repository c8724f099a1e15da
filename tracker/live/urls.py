from django.urls import path

from tracker.live import views

urlpatterns = [
    path("manifest.webmanifest", views.manifest, name="manifest"),
    path("c/<slug:slug>/live/", views.stream, name="stream"),
    path("c/<slug:slug>/display/", views.display, name="display"),
    path("c/<slug:slug>/display/live/", views.display_stream, name="display-stream"),
]
