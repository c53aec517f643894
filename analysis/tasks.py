"""Celery tasks. A message carries only an id, and is safe to deliver twice."""

import logging
import threading
import time

from celery import shared_task
from celery.signals import worker_ready
from django.db import close_old_connections, transaction

from analysis import runs
from analysis.models import Run

_SWEEP_SECONDS = 3


@shared_task  # type: ignore[untyped-decorator]
def execute_run(run_id: str) -> None:
    runs.execute(run_id)


def send(run: Run) -> None:
    """If the broker is down, the sweep sends it later."""
    transaction.on_commit(lambda: execute_run.delay(str(run.id)), robust=True)


def _sweep() -> None:
    while True:
        try:
            for run_id in runs.recover():
                execute_run.delay(str(run_id))
        except Exception:  # the database or the broker may be back by the next round
            logging.getLogger(__name__).exception("Could not check for interrupted runs")
        close_old_connections()
        time.sleep(_SWEEP_SECONDS)


@worker_ready.connect  # type: ignore[untyped-decorator]
def _start_sweeping(**_: object) -> None:
    threading.Thread(target=_sweep, daemon=True).start()
