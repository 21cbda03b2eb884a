# compose.yaml with three NATS nodes, each of which holds every stream. See docs/deploying.md.
name: millrace-cluster

x-service: &service
  depends_on: [nats, nats-2, nats-3]
  environment:
    MILLRACE_NATS: nats://nats:4222,nats://nats-2:4222,nats://nats-3:4222
    MILLRACE_STREAM_REPLICAS: "3"

services:
  nats:
    extends: { file: compose.yaml, service: nats }
    command: [--config, /etc/nats/cluster.conf, --name, nats]
    volumes: ["./nats-cluster.conf:/etc/nats/cluster.conf:ro"]

  nats-2:
    extends: { service: nats }
    command: [--config, /etc/nats/cluster.conf, --name, nats-2]
    ports: !reset []
    volumes: ["nats-2:/data"]

  nats-3:
    extends: { service: nats }
    command: [--config, /etc/nats/cluster.conf, --name, nats-3]
    ports: !reset []
    volumes: ["nats-3:/data"]

  gateway:
    <<: *service
    extends: { file: compose.yaml, service: gateway }

  channel:
    <<: *service
    extends: { file: compose.yaml, service: channel }

  subscription:
    <<: *service
    extends: { file: compose.yaml, service: subscription }

  coordinator:
    <<: *service
    extends: { file: compose.yaml, service: coordinator }

volumes:
  nats:
  nats-2:
  nats-3:
