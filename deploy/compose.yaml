# NATS and Millrace's four services. See docs/deploying.md.
name: millrace

x-service: &service
  image: millrace:local
  pull_policy: never # the gateway's `build` makes it
  restart: unless-stopped
  stop_grace_period: 15s # above --drain-timeout, which is 8s
  depends_on: [nats] # so that NATS is still there while they drain
  read_only: true
  cap_drop: [ALL]
  environment: &environment
    MILLRACE_NATS: nats://nats:4222

# The gateway verifies webhooks with these, and the subscription service calls Endpoints with them.
x-secrets: &secrets
  - ${SECRETS_FOLDER:-./secrets}:/etc/millrace/secrets:ro

services:
  nats:
    image: ${NATS_IMAGE:-nats:2.15.1-alpine}
    command: [--config, /etc/nats/nats.conf]
    restart: unless-stopped
    stop_grace_period: 30s
    ports: ["127.0.0.1:${NATS_PORT:-4222}:4222"]
    volumes:
      - nats:/data
      - ./nats.conf:/etc/nats/nats.conf:ro
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]
      interval: 2s
      timeout: 5s
      retries: 5

  gateway:
    <<: *service
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args:
        NODE_IMAGE: ${NODE_IMAGE:-node:24-slim}
    command: [serve, gateway]
    ports: ["127.0.0.1:${GATEWAY_PORT:-7070}:7070"]
    volumes: *secrets
    environment:
      <<: *environment
      MILLRACE_SECRETS: /etc/millrace/secrets
      # The port is published on loopback alone. A token that is set is asked for all the same.
      MILLRACE_ALLOW_ANONYMOUS: "true"
      # The name of a tokens file in the folder of secrets.
      MILLRACE_TOKENS: ${TOKENS_FILE:+/etc/millrace/secrets/$TOKENS_FILE}
      MILLRACE_ADMIN_TOKEN: ${MILLRACE_ADMIN_TOKEN:-}
      MILLRACE_PUBLISH_TOKEN: ${MILLRACE_PUBLISH_TOKEN:-}
      MILLRACE_PUBLIC_URL: ${MILLRACE_PUBLIC_URL:-}
      MILLRACE_HISTORY: ${MILLRACE_HISTORY:-}
      MILLRACE_HISTORY_BYTES: ${MILLRACE_HISTORY_BYTES:-}

  channel:
    <<: *service
    command: [serve, channel]

  subscription:
    <<: *service
    command: [serve, subscription]
    volumes: *secrets
    environment:
      <<: *environment
      MILLRACE_SECRETS: /etc/millrace/secrets
      MILLRACE_PROXY: ${MILLRACE_PROXY:-}
      # The host's own NO_PROXY is about the host's network, so it is not passed on.
      NO_PROXY: ${MILLRACE_NO_PROXY:-}

  coordinator:
    <<: *service
    command: [serve, coordinator]

volumes:
  nats:
