from django.urls import path

from tracker.games.catacombs.maps import views

urlpatterns = [
    path("c/<slug:slug>/map/", views.map_page, name="map"),
    path("c/<slug:slug>/map/picture/", views.upload_picture, name="map-picture"),
    path("c/<slug:slug>/map/picture/share/", views.share_picture, name="share-map"),
    path("c/<slug:slug>/map/picture/line-up/", views.line_up_picture, name="line-up-map"),
    path("c/<slug:slug>/map/picture/remove/", views.remove_picture, name="remove-map"),
    path("c/<slug:slug>/map/picture/<slug:key>/<slug:size>.jpg", views.serve_picture, name="map-image"),
]
