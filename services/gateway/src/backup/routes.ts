import {
  ApiError,
  type BackupContents,
  type BackupPart,
  ROUTES,
  type ResumeAllResult,
} from "@millrace/api";
import { KINDS, nameOf } from "@millrace/model";
import { BackupError, isRefusal, type Mesh, type Store, takeBackup } from "@millrace/store";
import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { readAs } from "../http/body.ts";
import { type Job, sendLines } from "../http/lines.ts";
import { retryOnConflict } from "../resources/write/save.ts";

/** A client that has stopped reading must not keep the mesh's deliveries held. */
const STALLED_MS = 20_000;

const noOptions = z.strictObject({});

export function backupRoutes(app: FastifyInstance, mesh: Mesh): void {
  app.post(ROUTES.backup, async (request, reply) => {
    await readAs(request.raw, noOptions);
    // Even a backup that fails has held deliveries, and may have given out events.
    request.change.noteEffect();
    await sendLines(reply, mesh.log, async (job: Job<BackupPart>) => {
      const contents = await backUp(mesh, job);
      request.change.add(contents.unfinished);
      return contents;
    });
  });

  app.post(ROUTES.resumeAll, async (request) => {
    await readAs(request.raw, noOptions);
    const result = await resumeAll(mesh.store);
    if (result.changed) request.change.add(1);
    return result;
  });
}

async function backUp({ store, log }: Mesh, job: Job<BackupPart>): Promise<BackupContents> {
  log.info("a backup has begun, and holds all deliveries");
  try {
    return await takeBackup(store, {
      write: (block) => sendInTime(job, { kind: "bytes", base64: block.toString("base64") }),
      restart: (cause) => sendInTime(job, { kind: "restart", cause }),
      progress(done, total) {
        job.begin(total);
        job.advance(done);
      },
    });
  } catch (error) {
    if (!(error instanceof BackupError) && !isRefusal(error)) throw error;
    throw new ApiError(409, `no backup was made: ${error.message}`);
  } finally {
    log.info("the backup has ended");
  }
}

async function sendInTime(job: Job<BackupPart>, part: BackupPart): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const stalled = new Promise<never>((_resolve, reject) => {
    const cause = `the client took nothing for ${STALLED_MS / 1_000} s`;
    timer = setTimeout(() => reject(new BackupError(cause)), STALLED_MS);
  });
  await Promise.race([job.send(part), stalled]).finally(() => clearTimeout(timer));
  // This throws if the client has gone.
  job.advance(0);
}

/** Users' own pauses stay: each had a reason, which a restore has not changed. */
async function resumeAll(store: Store): Promise<ResumeAllResult> {
  const { holds, bindings, resources } = store;
  const changed = await holds.releaseRestore();
  await retryOnConflict(store, () => bindings.announceChange());
  const stillPaused = Object.values(KINDS)
    .flatMap(({ kind }) => resources.list(kind))
    .filter(({ pausedSince, pausedStages }) => pausedSince ?? pausedStages)
    .map(nameOf);
  return { changed, stillPaused };
}
