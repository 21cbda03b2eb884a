import type { BackupContents } from "@millrace/api";
import { count } from "@millrace/model/text";

export const HELD_BY_RESTORE =
  "All deliveries are held, as the mesh was restored. To go on: millrace resume --all";

export function contentsText({ resources, unfinished, deadLetters }: BackupContents): string {
  const events = count(unfinished, "unfinished event");
  return `${count(resources, "resource")}, ${events} and ${count(deadLetters, "dead letter")}`;
}

export function sizeText(bytes: number): string {
  const kibibytes = bytes / 1024;
  return kibibytes < 1024 ? `${Math.ceil(kibibytes)} KiB` : `${(kibibytes / 1024).toFixed(1)} MiB`;
}
