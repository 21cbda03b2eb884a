import { hash } from "node:crypto";
import { rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Client } from "@millrace/api";
import { type Defer, type RunOptions, scratchFolder } from "./command.ts";
import { startUp } from "./servers.ts";

/** By name, each token's `role`, and any `namespaces` or `to`. */
export type Entries = Record<string, { role: string; namespaces?: string[]; to?: string[] }>;

export const tokenOf = (name: string) => `secret-of-${name}`;

export const bearerOf = (name: string) => ({ authorization: `Bearer ${tokenOf(name)}` });

export function tokensText(entries: Entries) {
  const lines = Object.entries(entries).map(
    ([name, rest]) =>
      `  - ${JSON.stringify({ name, sha256: hash("sha256", tokenOf(name)), ...rest })}\n`,
  );
  return `tokens:\n${lines.join("")}`;
}

/** `up --tokens`, with a file that a test can replace. */
export async function startWithTokens(
  defer: Defer,
  entries: Entries,
  args: string[] = [],
  options?: RunOptions,
) {
  const file = join(await scratchFolder(defer), "tokens.yaml");
  await writeFile(file, tokensText(entries));
  const server = await startUp(defer, ["--tokens", file, ...args], options);
  return {
    ...server,
    file,
    as: (name: string) => new Client({ server: server.url, adminToken: tokenOf(name) }),
    async replaceFile(text: string) {
      await writeFile(`${file}.new`, text);
      await rename(`${file}.new`, file);
    },
  };
}
