"""The Celery worker that `serve` starts. It stops when `serve` does, however that ends."""

from analysis.lifeline import exit_with_parent
from genomiser_site.celery import app

JOBS_AT_ONCE = 3

if __name__ == "__main__":
    exit_with_parent()
    # Threads, because each task only waits on a process of its own, and a forked pool may not start one.
    options = ["--pool=threads", f"--concurrency={JOBS_AT_ONCE}", "--loglevel=WARNING"]
    app.start(["--quiet", "worker", *options, "--without-gossip", "--without-mingle", "--without-heartbeat"])
