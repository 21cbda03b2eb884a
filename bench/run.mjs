// Node 20 runs no TypeScript, so this bundles the benchmark, then runs the program named first.
import { join } from "node:path";

const [program] = process.argv.splice(2, 1);

// A build that MILLRACE_DIST names is measured as it is, and never overwritten.
if (program === "main" && !process.env.MILLRACE_DIST) await import("../scripts/prepare.mjs");

const { build, stop } = await import("esbuild");
const programs = ["main", "chart", "load/metronome", "relays/memory", "relays/plain"];
await build({
  entryPoints: programs.map((name) => join("bench/src", `${name}.ts`)),
  entryNames: "[name]",
  outdir: "bench/dist",
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // Bundled CommonJS packages call require() for Node's own modules.
  banner: {
    js: 'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
  },
});
await stop();

await import(`./dist/${program}.js`);
