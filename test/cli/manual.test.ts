import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { cp, symlink, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { createProgram } from "@millrace/cli/program";
import { expect } from "vitest";
import { COMMAND, type Defer, millrace, ROOT, scratchFolder, test } from "../harness/index.ts";
import { brokenLinks, FENCED, linksOf } from "../harness/links.ts";
import { lastingPort } from "../harness/ports.ts";
import { followTour, terminal } from "../harness/tour.ts";

const DOCS = readdirSync(join(ROOT, "docs"))
  .filter((file) => file.endsWith(".md"))
  .map((file) => `docs/${file}`);
const PAGES = ["README.md", "CONTRIBUTING.md", "examples/README.md", ...DOCS];
const EXAMPLE = "examples/fulfilment";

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

const commandsUnder = (parent) =>
  parent.commands.flatMap((command) => [command, ...commandsUnder(command)]);

/** The README's blocks of commands, without their comments. */
const TYPED = blocksOf("README.md")
  .filter(({ language }) => language !== "yaml")
  .map(({ text }) => text.trim().split("\n"))
  .map((lines) => lines.map((line) => line.replace(/ +# .*/, "")));
const [serve, up, order, follow, init, ...untested] = TYPED.map((lines) =>
  lines.filter((line) => !(line in COVERED_ELSEWHERE)),
).filter((lines) => lines.length > 0);

async function envWithCommand(defer: Defer) {
  const bin = await scratchFolder(defer);
  await symlink(COMMAND, join(bin, "millrace"));
  return { ...process.env, PATH: `${bin}${delimiter}${process.env.PATH}` };
}

test("each of the README's commands is run by some test, and its flow is the example's", () => {
  expect(untested).toEqual([]);
  expect(TYPED.flat()).toEqual(expect.arrayContaining(Object.keys(COVERED_ELSEWHERE)));
  expect(Object.values(COVERED_ELSEWHERE).filter((by) => !existsSync(join(ROOT, by)))).toEqual([]);
  expect(read(`${EXAMPLE}/flow.yaml`)).toContain(manifestsOf("README.md").join("---\n"));
});

test("the README's commands ship an order, approve one and undo one", async ({ defer }) => {
  const [port, apiPort] = [await lastingPort(), await lastingPort()];
  const cwd = await scratchFolder(defer);
  await cp(join(ROOT, EXAMPLE), join(cwd, EXAMPLE), { recursive: true });
  const flow = read(`${EXAMPLE}/flow.yaml`).replaceAll("9004", String(apiPort));
  await writeFile(join(cwd, EXAMPLE, "flow.yaml"), flow);
  const env = {
    ...(await envWithCommand(defer)),
    PORT: String(apiPort),
    MILLRACE_PORT: String(port),
    MILLRACE_SERVER: `http://127.0.0.1:${port}`,
    MILLRACE_NATS_PORT: "0",
  };
  async function type(lines: string[]) {
    const { screen, closed } = terminal(defer, lines, cwd, env);
    const [code] = await closed;
    expect({ code, screen: screen() }).toMatchObject({ code: 0 });
    return screen();
  }

  const [apis, mesh] = [serve, up].map((lines) => terminal(defer, lines, cwd, env));
  await expect.poll(apis.screen).toContain("listen on port");
  await expect.poll(mesh.screen).toContain("Millrace is ready.");
  await type(order);
  await expect.poll(apis.screen).toMatch(/refunded ch_\d+\nunreserved res_\d+/);
  expect(apis.screen().match(/shipped.*/g)).toEqual(["shipped order 1"]);

  const screen = await type(follow);
  expect(screen).toContain("undone");
  expect(screen).toMatch(/step ship .*422/);
  await expect.poll(apis.screen).toContain("shipped order 2");
  await expect.poll(apis.screen).toContain("chat: Ask order 1 for a review");
});

test("the README's `init` prints commands that deliver an event, fail one and replay it", async ({
  defer,
}) => {
  const [cwd, env] = [await scratchFolder(defer), await envWithCommand(defer)];

  const { stdout } = await promisify(execFile)("sh", ["-ec", init.join("\n")], { cwd, env });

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
  expect(brokenLinks(join(ROOT, page))).toEqual([]);
});

test("the README links to every page", () => {
  expect(linksOf(join(ROOT, "README.md"))).toEqual(expect.arrayContaining(PAGES.slice(1)));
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
