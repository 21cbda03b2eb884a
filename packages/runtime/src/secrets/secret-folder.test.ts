import { mkdir, mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { SecretFolder } from "./secret-folder.ts";

const folder = await mkdtemp(join(tmpdir(), "millrace-secrets-"));
afterAll(() => rm(folder, { recursive: true }));
await writeFile(join(folder, "empty"), "\n");
await mkdir(join(folder, "folder"));
await symlink(tmpdir(), join(folder, "outside"));

test.for([
  [undefined, "any", "--secrets is not set", /^restart the server with --secrets DIR/],
  [folder, "absent", "is not in --secrets", /^put the secret's file/],
  [folder, "outside", "leads outside --secrets", /^fix the secret's file/],
  [folder, "empty", "is empty", /^fix the secret's file/],
  [folder, "folder", "is not a file", /^fix the secret's file/],
] as const)("problem %# comes with advice that fits it", async ([path, name, problem, advice]) => {
  expect(await new SecretFolder(path).read(name)).toEqual({
    problem: expect.stringContaining(problem),
    advice: expect.stringMatching(advice),
  });
});
