import { stat } from "node:fs/promises";
import { type Manifest, secretsOf } from "@millrace/model";
import { UserError } from "@millrace/operations";
import { messageOf } from "@millrace/runtime";
import { tell } from "../terminal/output.ts";
import type { ServiceName } from "./flags.ts";

/** A secret may come later, but a mistyped folder would hold events, or refuse webhooks, for ever. */
export async function checkSecretsFolder(folder: string): Promise<void> {
  const stats = await stat(folder).catch((error: NodeJS.ErrnoException) => {
    const problem = error.code === "ENOENT" ? "there is no such folder" : messageOf(error);
    throw new UserError(`--secrets ${folder}: ${problem}`);
  });
  if (stats.isDirectory()) return;
  throw new UserError(`--secrets ${folder}: it must be a folder, with one file for each secret`);
}

/** The services that read secrets, whose secrets each reads, and what follows if it cannot. */
const READERS = [
  { service: "subscription", kind: "Endpoint", effect: "events for their Endpoints will wait" },
  { service: "gateway", kind: "WebhookSource", effect: "their WebhookSources will answer 503" },
] as const;

export function readsSecrets(services: readonly ServiceName[]): boolean {
  return READERS.some(({ service }) => services.includes(service));
}

/** For the services of a process that has no `--secrets`. */
export function warnOfSecrets(
  manifests: readonly Manifest[],
  services: readonly ServiceName[],
): void {
  for (const { service, kind, effect } of READERS) {
    const names = new Set(manifests.filter((each) => each.kind === kind).flatMap(secretsOf));
    if (names.size === 0 || !services.includes(service)) continue;
    const listed = [...names].join(", ");
    tell(`warning: the files name secrets (${listed}), but --secrets is not set; ${effect}`);
  }
}
