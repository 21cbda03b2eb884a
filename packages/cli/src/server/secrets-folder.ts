import { stat } from "node:fs/promises";
import { messageOf } from "@millrace/runtime";
import { UserError } from "../user-error.ts";

/** A secret may come later, but a mistyped folder would hold events for ever. */
export async function checkSecretsFolder(folder: string): Promise<void> {
  const stats = await stat(folder).catch((error: NodeJS.ErrnoException) => {
    const problem = error.code === "ENOENT" ? "there is no such folder" : messageOf(error);
    throw new UserError(`--secrets ${folder}: ${problem}`);
  });
  if (stats.isDirectory()) return;
  throw new UserError(`--secrets ${folder}: it must be a folder, with one file for each secret`);
}
