# Needs WELLWORN_URL and POSTGRES_PASSWORD, from the environment or from docker/.env. See docs/reference/hosting.md.
name: wellworn

x-wellworn: &wellworn
  build:
    context: ..
    dockerfile: docker/Dockerfile
  restart: unless-stopped
  environment:
    WELLWORN_URL: ${WELLWORN_URL:?set it to the address that players will open}
    WELLWORN_DATABASE_URL: postgresql://wellworn@database:5432/${WELLWORN_DATABASE_NAME:-wellworn}
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a long random one}
    WELLWORN_REDIS_URL: redis://redis:6379/0
    # The port is published only on loopback, and the host's proxy arrives from Docker's own gateway.
    WELLWORN_TRUSTED_PROXIES: 172.16.0.0/12,192.168.0.0/16
  volumes:
    - data:/data
  depends_on:
    database:
      condition: service_healthy
    redis:
      condition: service_started

services:
  web:
    <<: *wellworn
    stop_grace_period: 5m # It takes a backup as it stops.
    ports:
      - 127.0.0.1:8000:8000

  worker:
    <<: *wellworn
    command: [wellworn, worker]
    healthcheck:
      test: [CMD, wellworn, health]

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: wellworn
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a long random one}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image's first start runs a temporary server on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=wellworn]
      interval: 5s
      retries: 12

  redis:
    image: redis:7
    restart: unless-stopped
    # Pending work is kept in the database, so Redis has nothing worth saving.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  database:
