"""Jobs: the row that keeps each one, its lease, and sending its Celery task."""
