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
# undici breaks off a call that is answered with `100 Continue` unasked. HTTP says that a client
# must read past it, and IIS and other servers do send it.
patchedDependencies:
  undici@7.30.5: patches/undici@7.30.5.patch

verifyDepsBeforeRun: install
