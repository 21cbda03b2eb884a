import { defineConfig } from "vitest/config";

const project = (name: string, include: string[], testTimeout: number, options = {}) => ({
  extends: true as const,
  test: { name, include, testTimeout, hookTimeout: testTimeout, ...options },
});

export default defineConfig({
  test: {
    globalSetup: "test/harness/find-nats.ts",
    // Most tests wait on other processes, so more of them than cores can run at once.
    maxWorkers: 4,
    // The built library is loaded as a user's program would load it, and not transformed.
    server: { deps: { external: [/\/library\/[\w-]+\.js$/] } },
    // Most polls make a request or start a command, so faster ones would take the cores from the rest.
    expect: { poll: { timeout: 30_000, interval: 100 } },
    projects: [
      project(
        "unit",
        [
          "{packages,services}/*/src/**/*.test.ts",
          "test/simulation/*.test.ts",
          "bench/src/*.test.ts",
        ],
        180_000,
      ),
      project(
        "command",
        ["test/{cli,control,delivery,history,ingress,operations,steps,storage}/*.test.ts"],
        120_000,
      ),
      // Builds the last release once, and so needs git and the npm registry.
      project("release", ["test/release/*.test.ts"], 180_000),
      project("faults", ["test/faults/*.run.ts"], 7_200_000),
      project("measure", ["test/measure/*.run.ts"], 3_600_000),
      // Needs Chromium, on PATH or in CHROMIUM. The files that a worker runs share one browser.
      project("browser", ["test/browser/*.test.ts"], 120_000, { isolate: false }),
      project("screenshots", ["test/browser/*.run.ts"], 600_000),
      // Installs the last commit, and so needs git and the npm registry.
      project("install", ["test/*.install.ts"], 600_000),
      // Needs a Docker engine, and the image that `npm run image` builds.
      project("docker", ["test/docker/*.test.ts"], 240_000),
    ],
  },
});
