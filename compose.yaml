# UNTESTED: this file has never been run. See docs/deploying.md.
services:
  intentlog:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    ports:
      - 127.0.0.1:3000:3000
    environment:
      DATABASE_URL: postgres://intentlog@postgres/intentlog
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
      INTENTLOG_PUBLIC_URL: ${INTENTLOG_PUBLIC_URL:-http://127.0.0.1:3000}
      INTENTLOG_METRICS_TOKEN: ${INTENTLOG_METRICS_TOKEN:-}
    volumes:
      # The signing key and the saved tree head, apart from the database.
      - data:/data
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: intentlog
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets a new database up listens on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, intentlog]
      interval: 2s
      retries: 30

volumes:
  data:
  database:
