from django.urls import path

from tracker.games.sewers import views

urlpatterns = [
    path("c/<slug:slug>/spaces/", views.spaces, name="sewers-spaces"),
    path("c/<slug:slug>/space/", views.space_page, name="sewers-space"),
    path("c/<slug:slug>/games/", views.games, name="sewers-games"),
]
