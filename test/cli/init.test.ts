import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Ajv } from "ajv";
import { expect } from "vitest";
import { parseAllDocuments } from "yaml";
import { millrace, scratchFolder, test } from "../harness/index.ts";
import { followTour } from "../harness/tour.ts";

test("the commands that it prints deliver an event, fail one and replay it", async ({ defer }) => {
  const cwd = await scratchFolder(defer);

  const { code, stdout, stderr } = await millrace(["init", "Ann's shop/new"], { cwd });

  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  await followTour(defer, stdout, cwd);
});

test("the flow names a schema that it passes, and a second run changes nothing", async ({
  defer,
}) => {
  const cwd = await scratchFolder(defer);
  const read = (file: string) => readFile(join(cwd, file), "utf8");
  await writeFile(join(cwd, ".gitignore"), "node_modules");

  const first = await millrace(["init"], { cwd });
  const flow = await read("flow.yaml");
  const [, schemaFile] = /^# yaml-language-server: \$schema=(.+)/.exec(flow)!;
  const passes = new Ajv({ strict: false }).compile(JSON.parse(await read(schemaFile)));
  expect(parseAllDocuments(flow).map((each) => passes(each.toJS()))).toEqual([true, true]);
  expect(passes(parseAllDocuments(flow.replace("retry:", "retries:"))[0].toJS())).toBe(false);
  expect(first.stdout).not.toContain("cd ");

  await writeFile(join(cwd, schemaFile), "mine");
  const second = await millrace(["init"], { cwd });
  expect(second.stdout.match(/ kept$/gm)).toHaveLength(4);
  expect(await read(schemaFile)).toBe("mine");
  expect(await read(".gitignore")).toBe("node_modules\n.millrace/\n");
});

test("beside a file of the user's own, or in place of one, it writes nothing", async ({
  defer,
}) => {
  const cwd = await scratchFolder(defer);
  await mkdir(join(cwd, "app"));
  await writeFile(join(cwd, "app/service.mjs"), "mine");

  const beside = await millrace(["init", "app"], { cwd });
  const inPlace = await millrace(["init", "app/service.mjs"], { cwd });

  expect(beside).toMatchObject({ code: 1, stderr: expect.stringMatching(/service.mjs exists/) });
  expect(inPlace).toMatchObject({ code: 1, stderr: expect.stringMatching(/it is a file/) });
  expect(await readdir(join(cwd, "app"))).toEqual(["service.mjs"]);
  expect(await readFile(join(cwd, "app/service.mjs"), "utf8")).toBe("mine");
});
