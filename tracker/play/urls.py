from django.urls import path

from tracker.play import demos, menu, pages, recording

urlpatterns = [
    path("demo/", demos.demo, name="demo"),
    path("c/<slug:slug>/", pages.dashboard, name="dashboard"),
    path("c/<slug:slug>/act/", menu.choose, name="actions"),
    path("c/<slug:slug>/act/<slug:action>/", recording.act, name="act"),
    path("c/<slug:slug>/act/<slug:action>/refresh/", recording.refresh, name="refresh-form"),
    path("c/<slug:slug>/act/<slug:action>/reading/", recording.reading, name="reading"),
    path("c/<slug:slug>/characters/<slug:who>/", pages.character, name="character"),
    path("c/<slug:slug>/rules/", pages.rules, name="rules"),
]
