"""Celery tasks and what they do."""
