# Two replicas on one Postgres. See docs/containers.md.
name: kubewright

x-replica: &replica
  build:
    context: ..
    dockerfile: docker/Dockerfile
  environment:
    DATABASE_URL: postgres://kubewright:${POSTGRES_PASSWORD:?set it to the output of openssl rand -hex 32}@postgres:5432/kubewright
    KUBEWRIGHT_ENCRYPTION_KEY: ${KUBEWRIGHT_ENCRYPTION_KEY:?set it to the output of openssl rand -hex 32}
    KUBEWRIGHT_ADMIN_TOKEN: ${KUBEWRIGHT_ADMIN_TOKEN:?set it to the output of openssl rand -hex 32}
    KUBEWRIGHT_LOG_FORMAT: json
  depends_on:
    postgres:
      condition: service_healthy
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

services:
  kubewright-1:
    <<: *replica
    ports: ["127.0.0.1:7480:7480"]

  kubewright-2:
    <<: *replica
    ports: ["127.0.0.1:7481:7480"]

  postgres:
    image: postgres:15-bookworm
    environment:
      POSTGRES_USER: kubewright
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to the output of openssl rand -hex 32}
      POSTGRES_INITDB_ARGS: --data-checksums
    healthcheck:
      # Over TCP, since the server that runs during the first start's set-up answers on the socket.
      test: [CMD, pg_isready, --quiet, --host=127.0.0.1, --username=kubewright]
      interval: 2s
      start_period: 60s
    volumes: ["postgres:/var/lib/postgresql/data"]
    read_only: true
    tmpfs: [/tmp, /var/run/postgresql]
    restart: unless-stopped

volumes:
  postgres:
