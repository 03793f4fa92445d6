release: byline migrate
web: byline web
commands: celery -A workers worker -Q commands -c 2 -n commands@%h
worker: celery -A workers worker -Q events,urgent,pages,updates -c 3 -n worker@%h
backfill: celery -A workers worker -Q backfill,quality -c 2 -n backfill@%h
clock: celery -A workers beat
