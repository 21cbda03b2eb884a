import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { open, rename, stat } from "node:fs/promises";
import { dirname } from "node:path";
import type { BackupContents, Client } from "@millrace/api";
import { unwritable } from "./files.ts";
import { UserError } from "./user-error.ts";

export interface BackupProgress {
  readonly bytes: number;
  readonly streamsCopied: number;
  readonly streams: number;
}

export interface SavedBackup extends BackupContents {
  readonly bytes: number;
}

/** Where the bytes of a backup go. */
export interface BackupSink {
  write(bytes: Buffer): Promise<void>;
  /** The gateway has begun again, so all that was written is void. */
  restart(cause: string): Promise<void>;
}

export async function downloadBackup(
  client: Client,
  sink: BackupSink,
  onProgress?: (progress: BackupProgress) => void,
): Promise<SavedBackup> {
  let bytes = 0;
  const contents = await client.backUp(
    async (part) => {
      if (part.kind === "restart") {
        bytes = 0;
        return sink.restart(part.cause);
      }
      const block = Buffer.from(part.base64, "base64");
      await sink.write(block);
      bytes += block.length;
    },
    ({ done, total }) => onProgress?.({ bytes, streamsCopied: done, streams: total }),
  );
  return { ...contents, bytes };
}

/** Writes a backup under a temporary name, so that a file of the real name is always whole. */
export class BackupSaver {
  readonly #path: string;
  readonly #partialPath: string;

  constructor(path: string) {
    this.#path = path;
    this.#partialPath = `${path}.${randomBytes(4).toString("hex")}.partial`;
  }

  async save(
    client: Client,
    onProgress?: (progress: BackupProgress) => void,
  ): Promise<SavedBackup> {
    const path = this.#path;
    const fail = unwritable(path);
    const existing = await stat(path).catch(() => undefined);
    if (existing && !existing.isFile()) {
      throw new UserError(`cannot write ${path}: it exists, and is not an ordinary file`);
    }
    // A backup has every event's data, so only its owner may read it.
    const file = await open(this.#partialPath, "ax", 0o600).catch(fail);
    try {
      const sink: BackupSink = {
        write: (bytes) => file.appendFile(bytes).catch(fail),
        restart: () => file.truncate(0).catch(fail),
      };
      const saved = await downloadBackup(client, sink, onProgress);
      await file.sync().catch(fail);
      await rename(this.#partialPath, path).catch(fail);
      await syncFolder(dirname(path));
      return saved;
    } finally {
      await file.close();
      this.discard();
    }
  }

  /** Removes the unfinished file. It is synchronous, so that a signal's handler can call it. */
  discard(): void {
    rmSync(this.#partialPath, { force: true });
  }
}

/** Makes a rename survive a power failure, on the systems that can sync a folder. */
async function syncFolder(path: string): Promise<void> {
  const folder = await open(path).catch(() => undefined);
  await folder?.sync().catch(() => undefined);
  await folder?.close();
}
