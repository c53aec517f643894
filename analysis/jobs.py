"""The life of a job. Every change of state is a conditional update, so any step may safely happen twice."""

import json
import shutil
import subprocess
import threading
from typing import IO, Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from analysis.lifeline import start_child
from analysis.models import JOB_KINDS, Job, new_lease
from analysis.results.files import JOB, write_json

MAX_ATTEMPTS = 3
_HEARTBEAT_SECONDS = 0.2
_CRASHED = "The work stopped unexpectedly. The machine may have run out of memory, or a file may be damaged."


def _rows(kind: str) -> QuerySet[Any]:
    return JOB_KINDS[kind].objects.all()


def cancel(job: Job) -> None:
    _rows(job.kind).filter(id=job.id, state__in=Job.ACTIVE).update(state=Job.State.CANCELLED, ended=timezone.now())


def execute(kind: str, job_id: UUID | str) -> None:
    """Claim the job if nobody has, and see it through."""
    row = _rows(kind).filter(id=job_id)
    job = row.filter(state=Job.State.QUEUED).first()
    if job is None:
        return
    claim = {"state": Job.State.RUNNING, "attempts": job.attempts + 1}
    if not row.filter(state=Job.State.QUEUED, attempts=job.attempts).update(**claim, lease_until=new_lease()):
        return
    mine = row.filter(**claim)
    try:
        reported = _supervise(job, mine)
    except OSError as error:
        reported = {"error": f"The work could not start: {error.strerror}."}
    if "summary" in reported:
        mine.update(state=Job.State.FINISHED, summary=reported["summary"], ended=timezone.now())
    else:
        mine.update(state=Job.State.FAILED, error=reported.get("error", _CRASHED), ended=timezone.now())
    if not row.exists():  # deleted while it ran
        shutil.rmtree(job.folder, ignore_errors=True)


def _supervise(job: Job, mine: QuerySet[Any]) -> dict[str, Any]:
    """Relay the child's progress and renew the lease, until it ends or the job is no longer ours."""
    job.folder.mkdir(parents=True, exist_ok=True)
    write_json(job.folder / JOB, job.inputs)
    reported: dict[str, Any] = {"stage": "", "progress": 0}

    def listen(lines: IO[str]) -> None:
        for line in lines:
            if line.endswith("\n"):
                reported.update(json.loads(line))

    with start_child("analysis.child", job.kind, str(job.folder), stdout=subprocess.PIPE) as child:
        listener = threading.Thread(target=listen, args=[child.stdout])
        listener.start()
        while listener.is_alive():
            if not mine.update(stage=reported["stage"], progress=reported["progress"], lease_until=new_lease()):
                child.kill()
            listener.join(_HEARTBEAT_SECONDS)
    return reported


def recover(kind: str) -> list[UUID]:
    """Take back jobs whose worker died or whose message was lost. Returns those to send again."""
    overdue = _rows(kind).filter(state__in=Job.ACTIVE, lease_until__lt=timezone.now())
    ids = list(overdue.values_list("id", flat=True))
    if ids:
        error = f"The work was interrupted {MAX_ATTEMPTS} times. Check the server, then start it again."
        overdue.filter(attempts__gte=MAX_ATTEMPTS).update(state=Job.State.FAILED, error=error, ended=timezone.now())
        overdue.update(state=Job.State.QUEUED, lease_until=new_lease())
    return ids
