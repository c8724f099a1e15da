from django.urls import path

from tracker.imports import sending, sheet

urlpatterns = [
    path("import/", sending.new_campaign, name="import-campaign"),
    path("import/examples/<slug:game>.csv", sending.example, name="import-example"),
    path("c/<slug:slug>/import/", sending.imports, name="import"),
    path("c/<slug:slug>/import/take-back/", sending.take_back, name="import-take-back"),
    path("c/<slug:slug>/import/<uuid:upload_id>/", sheet.preview, name="import-sheet"),
    path("c/<slug:slug>/import/<uuid:upload_id>/choose/", sheet.choose, name="import-choose"),
    path("c/<slug:slug>/import/<uuid:upload_id>/confirm/", sheet.confirm, name="import-confirm"),
    path("c/<slug:slug>/import/<uuid:upload_id>/discard/", sheet.discard, name="import-discard"),
]
