# Byline's processes, with Redis and PostgreSQL. From the project's root, with BYLINE_SECRET_KEY
# and POSTGRES_PASSWORD in .env:
#
#   docker compose --env-file .env -f config/compose.yaml up --build --detach
name: byline

x-byline: &byline
  build: ..
  restart: unless-stopped
  env_file: ../.env
  environment:
    BYLINE_SECRET_KEY: ${BYLINE_SECRET_KEY:?make one with openssl rand -hex 32, and put it in .env}
    BYLINE_DATA_DIR: /data
    DATABASE_URL: postgres://byline:${POSTGRES_PASSWORD}@postgres/byline
    REDIS_URL: redis://redis:6379/0
    PORT: "3000"
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_started }

services:
  migrate:
    <<: *byline
    command: byline migrate
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *byline
    command: byline web
    # Put a proxy that speaks HTTPS in front of this.
    ports: ["127.0.0.1:${PORT:-3000}:3000"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.urlopen("http://127.0.0.1:3000/readyz", timeout=4)
      interval: 10s
      timeout: 5s
      start_period: 20s

  commands:
    <<: *byline
    command: celery -A workers worker -Q commands -c 2 -n commands@%h
    volumes: ["mirrors:/data"]

  backfill:
    <<: *byline
    command: celery -A workers worker -Q backfill,quality -c 2 -n backfill@%h
    volumes: ["mirrors:/data"]

  worker:
    <<: *byline
    command: celery -A workers worker -Q events,urgent,pages,updates -c 3 -n worker@%h
    volumes: ["mirrors:/data"]

  clock:
    <<: *byline
    command: celery -A workers beat

  # Lost messages are sent again from the database, so Redis saves nothing.
  redis:
    image: redis:7-alpine
    command: ["redis-server", "--save", ""]
    restart: unless-stopped

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: byline
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -hex 16, and put it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "byline"]
      interval: 2s
      retries: 30

volumes:
  mirrors:
  postgres:
