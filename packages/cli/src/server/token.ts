import type { Role } from "@millrace/api";
import { entrySchema, newToken, sha256Of, type TokenEntry } from "@millrace/gateway/tokens";
import { UsageError } from "@millrace/operations";
import { type OutputFormat, print, printAs } from "../terminal/output.ts";

export interface TokenFlags {
  readonly role: Role;
  readonly namespace?: readonly string[];
  readonly to?: readonly string[];
  readonly output?: OutputFormat;
}

/** What the user typed for each field of an entry. */
const ARGUMENTS: Readonly<Record<string, string>> = {
  name: "the name",
  namespaces: "--namespace",
  to: "--to",
};

/** Makes a token. It asks no server and writes no file. */
export async function token(name: string, flags: TokenFlags): Promise<void> {
  const { role, namespace: namespaces, to, output } = flags;
  const secret = newToken();
  const parsed = entrySchema.safeParse({ name, sha256: sha256Of(secret), role, namespaces, to });
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw new UsageError(`${ARGUMENTS[String(issue?.path[0])]} ${issue?.message}`);
  }
  if (output) return printAs(output, { token: secret, entry: parsed.data });
  print(`The token, which is shown only this once:\n\n  ${secret}\n`);
  print(`Its entry, to add under "tokens:" in the --tokens file:\n\n  - ${lineOf(parsed.data)}`);
}

function lineOf({ name, sha256, role, namespaces, to }: TokenEntry): string {
  const fields = [
    `name: ${scalarOf(name)}`,
    `sha256: "${sha256}"`,
    `role: ${role}`,
    namespaces && `namespaces: [${namespaces.map(scalarOf).join(", ")}]`,
    to && `to: [${to.join(", ")}]`,
  ];
  return `{ ${fields.filter(Boolean).join(", ")} }`;
}

/** The file's reader takes every other word that a name can be for text. */
function scalarOf(word: string): string {
  return word.toLowerCase() === "null" ? `"${word}"` : word;
}
