import { stat } from "node:fs/promises";
import { type Manifest, secretsOf } from "@millrace/model";
import { UserError } from "@millrace/operations";
import { messageOf } from "@millrace/runtime";
import { tell } from "../terminal/output.ts";

/** A secret may come later, but a mistyped folder would hold events for ever. */
export async function checkSecretsFolder(folder: string): Promise<void> {
  const stats = await stat(folder).catch((error: NodeJS.ErrnoException) => {
    const problem = error.code === "ENOENT" ? "there is no such folder" : messageOf(error);
    throw new UserError(`--secrets ${folder}: ${problem}`);
  });
  if (stats.isDirectory()) return;
  throw new UserError(`--secrets ${folder}: it must be a folder, with one file for each secret`);
}

/** For a process that makes calls, and has no `--secrets`. */
export function warnOfSecrets(manifests: readonly Manifest[]): void {
  const names = [...new Set(manifests.flatMap(secretsOf))];
  if (names.length === 0) return;
  tell(
    `warning: the files name secrets (${names.join(", ")}), but --secrets is not set; ` +
      "events for their Endpoints will wait",
  );
}
