from django.urls import path

from tracker.api.endpoints import api
from tracker.api.trying import try_the_api

urlpatterns = [
    path("api/docs", try_the_api, name="api-docs"),
    path("api/", api.urls),
]
