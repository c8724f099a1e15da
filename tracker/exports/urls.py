from django.urls import path

from tracker.exports import downloads, restoring

urlpatterns = [
    path("c/<slug:slug>/export/", downloads.export_page, name="export"),
    path("c/<slug:slug>/export/download/", downloads.download, name="download"),
    path("c/<slug:slug>/export/<uuid:job_id>/", downloads.export_job, name="export-job"),
    path("c/<slug:slug>/export/<uuid:job_id>/file/", downloads.export_file, name="export-file"),
    path("restore/", restoring.restore, name="restore"),
    path("restore/<uuid:job_id>/", restoring.restore_job, name="restore-job"),
]
