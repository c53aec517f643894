"""The life of a run. Every change of state is a conditional update, so any step may safely happen twice."""

import json
import shutil
import subprocess
import threading
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import IO, Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from analysis.inputs.request import Request
from analysis.inputs.settings import Settings
from analysis.lifeline import start_child
from analysis.models import Run
from analysis.results.files import JOB, write_json

LEASE = timedelta(seconds=15)
MAX_ATTEMPTS = 3
_HEARTBEAT_SECONDS = 0.2
_CRASHED = "The analysis stopped unexpectedly. The machine may have run out of memory, or the VCF may be damaged."


def _lease() -> datetime:
    return timezone.now() + LEASE


def create(*, request: Request, settings: Settings, release_id: str) -> Run:
    return Run.objects.create(
        request=request.to_json(), settings=asdict(settings), release=release_id, lease_until=_lease()
    )


def cancel(run: Run) -> None:
    Run.objects.filter(id=run.id, state__in=Run.ACTIVE).update(state=Run.State.CANCELLED, ended=timezone.now())


def execute(run_id: UUID | str) -> None:
    """Claim the run if nobody has, and see it through."""
    run = Run.objects.filter(id=run_id, state=Run.State.QUEUED).first()
    if run is None:
        return
    unclaimed = Run.objects.filter(id=run_id, state=Run.State.QUEUED, attempts=run.attempts)
    if not unclaimed.update(
        state=Run.State.RUNNING, attempts=run.attempts + 1, lease_until=_lease(), stage="", progress=0
    ):
        return
    mine = Run.objects.filter(id=run_id, state=Run.State.RUNNING, attempts=run.attempts + 1)
    try:
        reported = _supervise(run, mine)
    except OSError as error:
        reported = {"error": f"The analysis could not start: {error.strerror}."}
    if "summary" in reported:
        mine.update(state=Run.State.FINISHED, summary=reported["summary"], ended=timezone.now())
    else:
        mine.update(state=Run.State.FAILED, error=reported.get("error", _CRASHED), ended=timezone.now())
    if not Run.objects.filter(id=run_id).exists():  # deleted while it ran
        shutil.rmtree(run.folder, ignore_errors=True)


def _supervise(run: Run, mine: QuerySet[Run]) -> dict[str, Any]:
    """Relay the child's progress and renew the lease, until it ends or the run is no longer ours."""
    run.folder.mkdir(parents=True, exist_ok=True)
    write_json(run.folder / JOB, {"request": run.request, "settings": run.settings, "release": run.release})
    reported: dict[str, Any] = {}

    def listen(lines: IO[str]) -> None:
        for line in lines:
            if line.endswith("\n"):
                reported.update(json.loads(line))

    with start_child("analysis.child", str(run.folder), stdout=subprocess.PIPE) as child:
        listener = threading.Thread(target=listen, args=[child.stdout])
        listener.start()
        while listener.is_alive():
            if not mine.update(
                stage=reported.get("stage", ""), progress=reported.get("progress", 0), lease_until=_lease()
            ):
                child.kill()
            listener.join(_HEARTBEAT_SECONDS)
    return reported


def recover() -> list[UUID]:
    """Take back runs whose worker died or whose message was lost. Returns those to send again."""
    overdue = Run.objects.filter(state__in=Run.ACTIVE, lease_until__lt=timezone.now())
    ids = list(overdue.values_list("id", flat=True))
    if ids:
        error = f"The analysis was interrupted {MAX_ATTEMPTS} times. Check the server, then run it again."
        overdue.filter(attempts__gte=MAX_ATTEMPTS).update(state=Run.State.FAILED, error=error, ended=timezone.now())
        overdue.update(state=Run.State.QUEUED, lease_until=_lease())
    return ids
