from django.urls import path

from tracker.imports import views

urlpatterns = [
    path("import/", views.new_campaign, name="import-campaign"),
    path("import/examples/<slug:game>.csv", views.example, name="import-example"),
    path("c/<slug:slug>/import/", views.imports, name="import"),
    path("c/<slug:slug>/import/take-back/", views.take_back, name="import-take-back"),
    path("c/<slug:slug>/import/<uuid:upload_id>/", views.preview, name="import-sheet"),
    path("c/<slug:slug>/import/<uuid:upload_id>/choose/", views.choose, name="import-choose"),
    path("c/<slug:slug>/import/<uuid:upload_id>/confirm/", views.confirm, name="import-confirm"),
    path("c/<slug:slug>/import/<uuid:upload_id>/discard/", views.discard, name="import-discard"),
]
