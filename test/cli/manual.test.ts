import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { readFile, symlink } from "node:fs/promises";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { createProgram } from "@millrace/cli/program";
import { expect } from "vitest";
import { COMMAND, millrace, ROOT, scratchFolder, test } from "../harness/index.ts";
import { followTour } from "../harness/tour.ts";

const DOCS = readdirSync(join(ROOT, "docs"))
  .filter((file) => file.endsWith(".md"))
  .map((file) => `docs/${file}`);
const PAGES = ["README.md", "CONTRIBUTING.md", "examples/README.md", ...DOCS];
const FENCED = /^```(\w*)\n(.*?)^```$/gms;

/** The README's commands that cannot run here, and what covers each. */
const COVERED_ELSEWHERE = {
  'npm install -g "./$(npm pack --silent)"': "test/packaging.install.ts",
  "npm start": "test/packaging.install.ts",
  "npm test": ".ci/run",
  "docker compose -f deploy/compose.yaml up --scale subscription=3": "test/docker/scaling.test.ts",
};

const read = (page: string) => readFileSync(join(ROOT, page), "utf8");

const blocksOf = (page: string) =>
  [...read(page).matchAll(FENCED)].map(([, language, text]) => ({ language, text }));

const manifestsOf = (page: string) =>
  blocksOf(page)
    .filter(({ language, text }) => language === "yaml" && /^(apiVersion|kind):/m.test(text))
    .map(({ text }) => text);

const proseOf = (page: string) => read(page).replaceAll(FENCED, "");

const linksOf = (page: string) =>
  [...proseOf(page).matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link]) => link);

/** As GitHub makes them from headings. */
const anchorsOf = (page: string) =>
  [...proseOf(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

function resolves(page: string, link: string) {
  const [path, anchor] = link.split("#");
  const target = path ? join(dirname(page), path) : page;
  return existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

const commandsUnder = (parent) =>
  parent.commands.flatMap((command) => [command, ...commandsUnder(command)]);

test("the README's commands deliver an event, fail one and replay it", async ({ defer }) => {
  const written = blocksOf("README.md")
    .filter(({ language }) => language !== "yaml")
    .flatMap(({ text }) => text.trim().split("\n"))
    .map((line) => line.replace(/ +# .*/, ""));
  const [init, ...tour] = written.filter((command) => !(command in COVERED_ELSEWHERE));
  expect(written).toEqual(expect.arrayContaining(Object.keys(COVERED_ELSEWHERE)));
  expect(Object.values(COVERED_ELSEWHERE).filter((by) => !existsSync(join(ROOT, by)))).toEqual([]);
  expect(init).toMatch(/^millrace init /);

  const [cwd, bin] = [await scratchFolder(defer), await scratchFolder(defer)];
  await symlink(COMMAND, join(bin, "millrace"));
  const env = { ...process.env, PATH: `${bin}${delimiter}${process.env.PATH}` };
  const { stdout } = await promisify(execFile)("sh", ["-ec", init], { cwd, env });

  // The rest must be what `init` printed, word for word, since that is what is typed below.
  expect(tour).toEqual(stdout.match(/(?<=^ {3}).+/gm));
  const flow = await readFile(join(cwd, "starter/flow.yaml"), "utf8");
  expect(manifestsOf("README.md")).toEqual([flow.replace(/^#.*\n/, "")]);
  await followTour(defer, stdout, cwd, env);
});

test.for(PAGES.filter((page) => manifestsOf(page).length > 0))(
  "the manifests in %s are valid, with no warning",
  async (page) => {
    const stdin = manifestsOf(page).join("---\n");

    const { code, stdout, stderr } = await millrace(["validate", "-f", "-"], { stdin });

    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    expect(stdout.match(/is valid/g)).toHaveLength(stdin.match(/^kind:/gm)!.length);
  },
);

test.for(PAGES)("the links and anchors in %s resolve", (page) => {
  expect(linksOf(page).filter((link) => !resolves(page, link))).toEqual([]);
});

test("the README links to every page", () => {
  expect(linksOf("README.md")).toEqual(expect.arrayContaining(PAGES.slice(1)));
});

test("the reference has every command and flag, and no other flag", () => {
  const program = createProgram();
  const commands = commandsUnder(program);
  const flags = [program, ...commands]
    .flatMap(({ options }) => options.flatMap(({ short, long }) => [short, long]))
    .filter((flag) => flag !== undefined);
  const page = read("docs/command-line.md");
  const usages = page.match(/^\| `.*? \|/gm)!.join();
  const isListed = (name: string) => new RegExp(`(\`|dead |\\|)${name}\\b`).test(usages);

  expect(commands.map((command) => command.name()).filter((name) => !isListed(name))).toEqual([]);
  expect(new Set(page.match(/(?<=[`[ ])(--[a-z][a-z-]*|-[a-zA-Z]\b)/g))).toEqual(
    new Set([...flags, "--help"]),
  );
});
