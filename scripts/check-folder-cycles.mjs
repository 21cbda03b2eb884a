// Fails if the top folders of one package import each other, directly or by way of others.
// oxlint finds cycles between files, but two folders can depend on each other without one.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";

const RELATIVE_IMPORT = /\b(?:from|import)\s*\(?\s*"(\.\.?\/[^"]+)"/g;
const SOURCE_FILE = /(?<!\.test|\.fixtures)\.tsx?$/;

/**
 * Folders that are known to depend on each other. Each list is checked as if it were one folder,
 * so no other folder can join its cycle. Shorten these lists when you can, and do not add to them.
 */
const KNOWN_CYCLES = {
  "packages/model/src": ["flow", "kinds", "manifest", "policy", "resource", "schedule", "status"],
};

const sources = ["packages", "services"].flatMap((parent) =>
  readdirSync(parent, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => join(parent, name, "src")),
);

for (const source of sources) {
  const graph = importGraphOf(source);
  if (graph.size === 0) fail(`${source} has no source files, so nothing was checked`);
  for (const cycle of cyclesIn(graph)) {
    fail(`${source} has a cycle between its folders:\n  ${cycle.join("\n  ")}`);
  }
}

function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

/**
 * Maps each top folder to those that it imports, each with one import as an example. A file that
 * lies directly in `src` counts as a folder of its own.
 */
function importGraphOf(source) {
  const merged = KNOWN_CYCLES[source.replaceAll(sep, "/")] ?? [];
  const topOf = (path) => {
    const [top] = path.split(sep);
    return merged.includes(top) ? merged[0] : top;
  };
  const graph = new Map();
  for (const file of readdirSync(source, { recursive: true, encoding: "utf8" })) {
    if (!SOURCE_FILE.test(file)) continue;
    const edges = graph.get(topOf(file)) ?? new Map();
    graph.set(topOf(file), edges);
    for (const [, path] of readFileSync(join(source, file), "utf8").matchAll(RELATIVE_IMPORT)) {
      const target = join(dirname(file), path);
      if (topOf(target) !== topOf(file)) edges.set(topOf(target), `${file} imports ${target}`);
    }
  }
  return graph;
}

/** Searches depth first, and returns each cycle that it meets as the imports that make it up. */
function cyclesIn(graph) {
  const cycles = [];
  const finished = new Set();
  function visit(folder, path) {
    const start = path.findIndex((step) => step.folder === folder);
    if (start !== -1) return void cycles.push(path.slice(start).map(({ example }) => example));
    if (finished.has(folder)) return;
    for (const [next, example] of graph.get(folder) ?? []) {
      visit(next, [...path, { folder, example }]);
    }
    finished.add(folder);
  }
  for (const folder of graph.keys()) visit(folder, []);
  return cycles;
}
