packages:
  - packages/*
  - services/*
  - test

verifyDepsBeforeRun: install

# Each of these works without its install script.
ignoredBuiltDependencies:
  - esbuild
  - msgpackr-extract
