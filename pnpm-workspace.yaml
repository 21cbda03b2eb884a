packages:
  - bench
  - packages/*
  - services/*
  - test

verifyDepsBeforeRun: install

# Each of these works without its install script.
ignoredBuiltDependencies:
  - cpu-features
  - esbuild
  - msgpackr-extract
  - protobufjs
  - ssh2
