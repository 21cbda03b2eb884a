import { once } from "node:events";
import { count, printable } from "@millrace/model/text";
import { UsageError, UserError } from "@millrace/operations";
import {
  type BackupProgress,
  BackupSaver,
  type BackupSink,
  downloadBackup,
} from "@millrace/operations/backup";
import { contentsText, sizeText } from "../../backup-text.ts";
import { withInterruptNote } from "../../terminal/interrupt.ts";
import { type OutputFormat, print, printAs, tell } from "../../terminal/output.ts";
import { withStatusLine } from "../../terminal/progress.ts";
import { clientOf } from "../connect.ts";
import type { ClientFlags } from "../flags.ts";

export interface BackupFlags extends ClientFlags {
  readonly output?: OutputFormat;
}

const STANDARD_OUTPUT: BackupSink = {
  async write(bytes) {
    if (!process.stdout.write(bytes)) await once(process.stdout, "drain");
  },
  restart: (cause) =>
    Promise.reject(new UserError(`no backup was made: ${cause} during the copy; try again`)),
};

export async function backUp(path: string, flags: BackupFlags): Promise<void> {
  if (path === "-") return backUpToOutput(flags);
  const saver = new BackupSaver(path);
  const onInterrupt = (): void => {
    saver.discard();
    tell("Interrupted. No backup was made, and deliveries go on.");
  };
  const saved = await withInterruptNote(onInterrupt, () =>
    withStatusLine((show) => saver.save(clientOf(flags), (each) => show(progressText(each)))),
  );
  if (flags.output) return printAs(flags.output, { file: path, ...saved });
  print(`Backed up ${contentsText(saved)} to ${printable(path)} (${sizeText(saved.bytes)}).`);
}

async function backUpToOutput(flags: BackupFlags): Promise<void> {
  if (flags.output) throw new UsageError("with -, the backup is the output, so -o cannot be used");
  if (process.stdout.isTTY) throw new UsageError("a backup is not text; send it to a file with >");
  // For other commands, a reader that closes the pipe has seen enough. Here it has lost the backup.
  process.stdout.prependListener("error", ({ message }: Error) => {
    tell(`error: no backup was made: cannot write to standard output: ${message}`);
    process.exit(1);
  });
  const saved = await withStatusLine((show) =>
    downloadBackup(clientOf(flags), STANDARD_OUTPUT, (each) => show(progressText(each))),
  );
  tell(`Backed up ${contentsText(saved)} (${sizeText(saved.bytes)}).`);
}

function progressText({ bytes, streamsCopied, streams }: BackupProgress): string {
  if (bytes === 0) return "Backing up: waiting for the mesh to come to rest";
  return `Backing up: ${sizeText(bytes)} written, ${streamsCopied} of ${count(streams, "stream")} done`;
}
