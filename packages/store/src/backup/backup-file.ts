import type { FileHandle } from "node:fs/promises";
import { FORMAT_VERSION } from "@millrace/runtime";
import { BackupError } from "./errors.ts";
import { readSections, type Section, verifyFile } from "./file-format.ts";
import type { BackupHeader, EntryRecord, StreamRecord } from "./records.ts";

/** A backup that has been read to its end, and found whole. */
export interface BackupFile {
  readonly bytes: number;
  readonly header: BackupHeader;
  readonly entries: readonly EntryRecord[];
  readonly streams: readonly Section<StreamRecord>[];
}

/** Makes all the checks that need no NATS. The caller keeps `file` open until it has restored it. */
export async function checkBackup(file: FileHandle, prefix: string): Promise<BackupFile> {
  await verifyFile(file);
  const sections = await readSections(file);
  const header = sections[0]?.record;
  if (header?.kind !== "header") throw new BackupError("it is damaged: it has no header");
  if (header.format > FORMAT_VERSION) {
    throw new BackupError(
      `its data has format version ${header.format}, and this Millrace reads up to ` +
        `${FORMAT_VERSION}; upgrade Millrace`,
    );
  }
  if (header.prefix !== prefix) {
    throw new BackupError(`its mesh had another prefix; give --prefix ${header.prefix}`);
  }
  return {
    bytes: (await file.stat()).size,
    header,
    entries: sections.map(({ record }) => record).filter((record) => record.kind === "entry"),
    streams: sections.filter(
      (each): each is Section<StreamRecord> => each.record.kind === "stream",
    ),
  };
}
