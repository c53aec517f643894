"""The Celery app: `celery -A genomiser_site.celery worker`."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "genomiser_site.settings")
app = Celery("genomiser")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
app.autodiscover_tasks(["analysis"])
