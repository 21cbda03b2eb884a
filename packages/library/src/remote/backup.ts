import { BackupSaver } from "@millrace/operations/backup";
import type { BackupResult } from "../client-types.ts";
import { ArgumentError } from "../errors.ts";
import type { Gateway } from "./gateway.ts";

export function backup(gateway: Gateway, file: string): Promise<BackupResult> {
  if (typeof file !== "string" || file === "") {
    throw new ArgumentError("give the path of the file to write");
  }
  return new BackupSaver(file).save(gateway.api);
}

export async function resumeAll(gateway: Gateway): Promise<void> {
  await gateway.api.resumeAll();
}
