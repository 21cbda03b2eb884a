# The orders flow and its services, on top of deploy/compose.yaml.
name: millrace-example

services:
  shop:
    image: ${NODE_IMAGE:-node:24-slim}
    command: [node, /shop/services.mjs]
    init: true
    user: node
    volumes: ["../orders/services.mjs:/shop/services.mjs:ro"]
    environment:
      HOST: 0.0.0.0
      CHARGE: ${CHARGE:-}

  gateway:
    extends: { file: ../../deploy/compose.yaml, service: gateway }
    # With -f, the gateway is healthy only once the flow is in effect.
    command: [serve, gateway, -f, /flow.yaml]
    volumes: ["./flow.yaml:/flow.yaml:ro"]

  nats:
    extends: { file: ../../deploy/compose.yaml, service: nats }
  channel:
    extends: { file: ../../deploy/compose.yaml, service: channel }
  subscription:
    extends: { file: ../../deploy/compose.yaml, service: subscription }
  coordinator:
    extends: { file: ../../deploy/compose.yaml, service: coordinator }

volumes:
  nats:
