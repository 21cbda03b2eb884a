packages:
  - bench
  - packages/*
  - services/*
  - test

# Each of these works without its install script.
ignoredBuiltDependencies:
  - cpu-features
  - esbuild
  - msgpackr-extract
  - protobufjs
  - ssh2
patchedDependencies:
  # nats.js doubles a large message's buffer as its chunks come, although it knows the size. That costs
  # a tenth of the throughput at 256 KiB. It also allocates memory outside the heap for each publish.
  "@nats-io/nats-core@3.4.0": patches/@nats-io__nats-core@3.4.0.patch
  # undici breaks off a call that is answered with `100 Continue` unasked. HTTP says that a client
  # must read past it, and IIS and other servers do send it.
  undici@7.30.5: patches/undici@7.30.5.patch

verifyDepsBeforeRun: install
