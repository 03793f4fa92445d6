"""The Celery app and its tasks. `celery -A workers` finds the app here."""

from workers.app import app as celery

__all__ = ["celery"]
