# Puts NATS's volume on a small tmpfs. The receiver mounts it too, or it would be emptied whenever
# NATS stops.
services:
  receiver:
    volumes: ["nats:/disk"]

volumes:
  nats:
    driver_opts: { type: tmpfs, device: tmpfs, o: size=64m }
