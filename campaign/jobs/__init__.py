"""Work done in the background. The table of jobs is the truth; Celery only carries their ids to a worker."""
