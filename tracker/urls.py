from django.urls import path

from tracker.hosting.health import health

urlpatterns = [
    path("health", health, name="health"),
]
