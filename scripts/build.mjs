// Bundles the command and the libraries with all their dependencies, so that the package needs none.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { buildConsole } from "./build-console.mjs";
import { writeDeclarations } from "./declarations.mjs";

const outdir = process.env.MILLRACE_DIST ?? "dist";
rmSync(outdir, { recursive: true, force: true });

const common = {
  bundle: true,
  // Each command loads only its own chunks, which keeps the client commands quick to start.
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  metafile: true,
  // Bundled CommonJS packages call require() for Node's own modules.
  banner: {
    js: 'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
  },
};

const librarySource = "packages/library/src";
const libraryDir = join(outdir, "library");

const [command, evaluator, library, page] = await Promise.all([
  build({ ...common, entryPoints: { main: "packages/cli/src/main.ts" }, outdir }),
  // The program that evaluates expressions runs in a process of its own.
  build({
    ...common,
    entryPoints: { evaluator: "packages/expressions/src/engine/main.ts" },
    outdir: join(outdir, "evaluator"),
  }),
  // Bundled apart, since sharing code with them would cut the command into more chunks.
  build({
    ...common,
    entryPoints: ["client.ts", "testing.ts", "mesh/tethered.ts"].map((file) =>
      join(librarySource, file),
    ),
    entryNames: "[name]",
    outdir: libraryDir,
  }),
  buildConsole(join(outdir, "console")),
  writeDeclarations(librarySource, libraryDir),
  buildLauncher(),
]);

const inputs = [command, evaluator, library, page].flatMap(({ metafile }) =>
  Object.keys(metafile.inputs),
);
writeFileSync(join(outdir, "THIRD_PARTY_LICENSES.txt"), licenses(inputs));

// Says that the chunks are modules, wherever the folder is copied to.
writeFileSync(join(outdir, "package.json"), JSON.stringify({ type: "module" }));

/** It shares no chunk with the command, so that a Node which is too old can still run it. */
function buildLauncher() {
  const keepMainApart = {
    name: "keep-main-apart",
    setup: (bundler) =>
      bundler.onResolve({ filter: /^\.\/main\.ts$/ }, () => ({
        path: "./main.js",
        external: true,
      })),
  };
  return build({
    entryPoints: { millrace: "packages/cli/src/launch.ts" },
    outdir,
    bundle: true,
    format: "esm",
    platform: "node",
    // The first with top-level await, on which `millrace/testing` relies to learn of the end.
    target: "node14.8",
    plugins: [keepMainApart],
  });
}

function licenses(inputs) {
  const packageFolder = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
  const folders = new Set(inputs.flatMap((input) => packageFolder.exec(input) ?? []));
  const notices = [...folders].map((folder) => {
    const { name, version, license } = JSON.parse(
      readFileSync(join(folder, "package.json"), "utf8"),
    );
    const texts = readdirSync(folder)
      .filter((file) => /^(licen[sc]e|notice)/i.test(file))
      .map((file) => readFileSync(join(folder, file), "utf8"));
    return [`${name} ${version} (${license})`, ...texts].join("\n\n");
  });
  return notices.toSorted((a, b) => a.localeCompare(b)).join(`\n${"-".repeat(80)}\n\n`);
}
