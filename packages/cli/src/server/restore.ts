import { open } from "node:fs/promises";
import { DEFAULT_SETTINGS } from "@millrace/model";
import { printable } from "@millrace/model/text";
import { UsageError, UserError } from "@millrace/operations";
import { unreadable } from "@millrace/operations/files";
import { closeNats, createLog } from "@millrace/runtime";
import {
  BackupError,
  type BackupFile,
  checkBackup,
  IncompatibleError,
  isOutage,
  isRefusal,
  type RestoreOptions,
  restoreBackup,
} from "@millrace/store";
import { contentsText, sizeText } from "../backup-text.ts";
import { print, tell } from "../terminal/output.ts";
import { withStatusLine } from "../terminal/progress.ts";
import { connectTo, type NatsTarget } from "./connect.ts";
import { natsAccess } from "./credentials.ts";
import type { NatsFlags } from "./flags.ts";
import { Lifetime } from "./lifetime.ts";

export interface RestoreFlags extends NatsFlags {
  readonly dryRun?: boolean;
}

/** Fills the empty mesh in an existing NATS, for services that are started afterwards. */
export async function restore(path: string, flags: RestoreFlags): Promise<void> {
  if (flags.dryRun) {
    return withBackup(path, flags.prefix, async (backup) => {
      print(`${printable(path)} is whole. It has ${describeBackup(backup)}.`);
    });
  }
  const access = natsAccess(flags.nats ?? "nats://127.0.0.1:4222", flags);
  const log = createLog("info");
  let isRestored = false;
  await Lifetime.run(async ({ signal }) => {
    await withBackup(path, flags.prefix, (backup) =>
      upload(backup, { access, waitsForNats: true }, flags, { log, signal }),
    );
    isRestored = true;
  });
  if (!isRestored) throw new UserError("the restore was interrupted; run it again");
  print("Start the services. Deliveries stay held until you run `millrace resume --all`.");
}

function describeBackup({ header: { contents } }: BackupFile): string {
  return `${contentsText(contents)}, from ${printable(contents.time)}`;
}

/** Checks a file and hands it to `use`. Whatever fails is reported as a failure to restore it. */
export async function withBackup<Result>(
  path: string,
  prefix: string,
  use: (backup: BackupFile) => Promise<Result>,
): Promise<Result> {
  if (path === "-") throw new UsageError("a backup is read twice, so it must be a file, and not -");
  const file = await open(path).catch(unreadable(path));
  try {
    if (!(await file.stat()).isFile()) throw new BackupError("it is not an ordinary file");
    return await use(await checkBackup(file, prefix));
  } catch (error) {
    const isExpected = error instanceof BackupError || error instanceof IncompatibleError;
    if (!isExpected && !isOutage(error) && !isRefusal(error)) throw error;
    throw new UserError(`cannot restore ${path}: ${(error as Error).message}`);
  } finally {
    await file.close();
  }
}

export async function upload(
  backup: BackupFile,
  target: NatsTarget,
  { prefix, natsDomain, streamReplicas = DEFAULT_SETTINGS.streamReplicas }: NatsFlags,
  context: Pick<RestoreOptions, "log" | "signal" | "syncToDisk">,
): Promise<void> {
  const nats = await connectTo(target, prefix, context.log, context.signal);
  const options = { ...context, prefix, domain: natsDomain, streamReplicas };
  let uploaded = 0;
  try {
    await withStatusLine((show) =>
      restoreBackup(nats, backup, {
        ...options,
        onUploaded(bytes) {
          uploaded += bytes;
          show(`Restoring: ${sizeText(uploaded)} of ${sizeText(backup.bytes)}`);
        },
      }),
    );
  } finally {
    await closeNats(nats);
  }
  tell(`Restored ${describeBackup(backup)}.`);
}
