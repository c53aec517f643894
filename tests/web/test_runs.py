from datetime import timedelta

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from analysis import jobs
from analysis.models import Run


def test_a_message_delivered_twice_runs_once(finished):
    jobs.execute("run", finished.run_id)
    run = Run.objects.get()
    assert (run.state, run.attempts, run.ended) == (Run.State.FINISHED, 1, finished.run.ended)


def test_a_run_cancelled_in_the_queue_never_starts_and_can_be_run_again(owner, queued):
    assert "Waiting for a worker" in owner.get(reverse("case-progress", args=[queued.id])).text
    owner.post(reverse("case-cancel", args=[queued.id]))
    jobs.execute("run", queued.run_id)
    assert not queued.run.folder.exists()
    assert "was cancelled" in owner.get(queued.get_absolute_url()).text
    owner.post(reverse("case-rerun", args=[queued.id]))
    assert sorted(Run.objects.values_list("state", flat=True)) == ["cancelled", "queued"]


def test_cancelling_stops_a_running_analysis(queued, monkeypatch):
    supervise = jobs._supervise

    def cancel_once_claimed(run, mine: QuerySet):
        jobs.cancel(run)
        return supervise(run, mine)

    monkeypatch.setattr(jobs, "_supervise", cancel_once_claimed)
    jobs.execute("run", queued.run_id)
    assert Run.objects.get().state == Run.State.CANCELLED
    assert [path.name for path in queued.run.folder.iterdir()] == ["job.json"]


def test_a_crash_fails_the_run_instead_of_leaving_it_running(queued, monkeypatch):
    start_child = jobs.start_child
    monkeypatch.setattr(jobs, "start_child", lambda _, *rest, **options: start_child("no_such_module", **options))
    jobs.execute("run", queued.run_id)
    run = Run.objects.get()
    assert run.state == Run.State.FAILED and "stopped unexpectedly" in run.error


def test_a_run_whose_worker_died_is_retried_and_then_given_up(queued):
    assert jobs.recover("run") == []
    for attempts, state in ((1, Run.State.QUEUED), (jobs.MAX_ATTEMPTS, Run.State.FAILED)):
        Run.objects.update(
            state=Run.State.RUNNING, attempts=attempts, lease_until=timezone.now() - timedelta(seconds=1)
        )
        assert jobs.recover("run") == [queued.run_id]
        assert Run.objects.get().state == state
