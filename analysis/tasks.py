"""Celery tasks. A message carries only an id, and is safe to deliver twice."""

import logging
import threading
import time

from celery import shared_task
from celery.signals import worker_ready
from django.db import close_old_connections, transaction

from analysis import jobs
from analysis.models import JOB_KINDS, Job

_SWEEP_SECONDS = 3


@shared_task  # type: ignore[untyped-decorator]
def execute_job(kind: str, job_id: str) -> None:
    jobs.execute(kind, job_id)


def send(job: Job) -> None:
    """If the broker is down, the sweep sends it later."""
    transaction.on_commit(lambda: execute_job.delay(job.kind, str(job.id)), robust=True)


def _sweep() -> None:
    while True:
        try:
            for kind in JOB_KINDS:
                for job_id in jobs.recover(kind):
                    execute_job.delay(kind, str(job_id))
        except Exception:  # the database or the broker may be back by the next round
            logging.getLogger(__name__).exception("Could not check for interrupted jobs")
        close_old_connections()
        time.sleep(_SWEEP_SECONDS)


@worker_ready.connect  # type: ignore[untyped-decorator]
def _start_sweeping(**_: object) -> None:
    threading.Thread(target=_sweep, daemon=True).start()
