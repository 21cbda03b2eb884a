# Adds receiver.mjs to a deployment.
services:
  receiver:
    image: millrace:local
    pull_policy: never
    entrypoint: [node, /receiver.mjs]
    stop_signal: SIGKILL
    ports: ["127.0.0.1:0:8080"]
    volumes: ["${TEST_FOLDER}/receiver.mjs:/receiver.mjs:ro"]
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:8080/calls')"]
