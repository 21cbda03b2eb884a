// Makes `npm install`, `npm start` and `npm test` work in a clone on a machine without pnpm.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

const { packageManager } = JSON.parse(readFileSync("package.json", "utf8"));

// The user agent would mislead: npm inherits it from a parent pnpm.
const launchedByPnpm = /pnpm[^/\\]*$/.test(process.env.npm_execpath ?? "");

if (!launchedByPnpm) {
  const install = [
    "install",
    "--frozen-lockfile",
    "--ignore-scripts", // or pnpm would run this script again
    "--prod=false",
    "--config.confirmModulesPurge=false",
  ];
  // Standard output stays clean for `npm pack`, which prints the tarball's name there.
  const { status } = spawnSync("npx", ["--yes", packageManager, ...install], {
    stdio: ["ignore", process.stderr, process.stderr],
    shell: process.platform === "win32",
  });
  if (status !== 0) process.exit(status ?? 1);
}

await import("./build.mjs");
