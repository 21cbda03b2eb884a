import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { invocation } from "./invocation.ts";

const root = realpathSync(mkdtempSync(join(tmpdir(), "millrace-test-")));
afterAll(() => rmSync(root, { recursive: true }));

function place(path: string) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  return join(root, path);
}

function install(home: string, bin?: string) {
  const script = place(`${home}/dist/millrace.js`);
  writeFileSync(script, "");
  writeFileSync(place(`${home}/package.json`), '{"name": "millrace", "version": "1.2.3"}');
  if (bin) symlinkSync(script, place(`${bin}/millrace`));
  return script;
}

function fetchedByNpx(key: string, source: string) {
  const project = JSON.stringify({ dependencies: { millrace: source } });
  writeFileSync(place(`_npx/${key}/package.json`), project);
  return install(`_npx/${key}/node_modules/millrace`);
}

const global = install("usr/lib/millrace", "usr/bin");
const local = install("app/node_modules/millrace", "app/node_modules/.bin");
const clone = install("clone");
const released = fetchedByNpx("a", "^1.2.3");
const packed = fetchedByNpx("b", "file:../../millrace-1.2.3.tgz");

test.each([
  ["a global install", global, "elsewhere", "millrace"],
  ["a project's own, in a folder of that project", local, "app/flows", "npx millrace"],
  ["a project's own, outside that project", local, "elsewhere", `node ${local}`],
  ["a clone, inside it", clone, "clone/starter", "npx millrace"],
  ["a clone, in a project that has another", clone, "app", `node ${clone}`],
  ["npx, from the registry", released, "elsewhere", "npx millrace@1.2.3"],
  ["npx, from a tarball", packed, "elsewhere", `node ${packed}`],
])("%s", (_name, script, folder, want) => {
  const searchPath = ["app/node_modules/.bin", "usr/bin"].map((each) => join(root, each));

  expect(
    invocation(script, dirname(place(`${folder}/flow.yaml`)), searchPath.join(delimiter)),
  ).toBe(want);
});
