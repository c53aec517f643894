import json
import uuid
from pathlib import Path
from typing import Any

from django.db import models

from analysis.home import home
from analysis.results.files import REVIEW


class Run(models.Model):
    """One analysis. The row is the truth about it; its inputs never change."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        FINISHED = "finished"
        FAILED = "failed"
        CANCELLED = "cancelled"

    ACTIVE = (State.QUEUED, State.RUNNING)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    request = models.JSONField()
    settings = models.JSONField()
    release = models.CharField(max_length=64)
    state = models.CharField(max_length=16, choices=State, default=State.QUEUED, db_index=True)
    stage = models.CharField(max_length=16, blank=True)
    progress = models.FloatField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)
    lease_until = models.DateTimeField(
        help_text="If it is still active after this, its message or its worker was lost."
    )
    error = models.TextField(blank=True)
    summary = models.JSONField(default=dict)
    created = models.DateTimeField(auto_now_add=True)
    ended = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Run {self.id}"

    @property
    def active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def folder(self) -> Path:
        return home() / "runs" / str(self.id)

    def review(self) -> dict[str, Any]:
        return json.loads((self.folder / REVIEW).read_bytes())
