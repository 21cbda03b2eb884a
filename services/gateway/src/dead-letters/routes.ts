import {
  type DeadLetter,
  type LetterSelection,
  type LetterCommandResult,
  ROUTES,
} from "@millrace/api";
import { DEAD_REASONS } from "@millrace/model";
import { type Mesh, readFailureInfo, type Store, type StoredLetter } from "@millrace/store";
import type { FastifyInstance } from "fastify";
import { z } from "zod";
import type { Change } from "../audit/change.ts";
import { readAs } from "../http/body.ts";
import { type Job, type ProgressReporter, sendLines } from "../http/lines.ts";
import { scopeSchema, whereSchema } from "../http/schemas.ts";
import { type CallerScope, limitedTo } from "../resources/read/lookup.ts";
import { deadLetterFilterOf } from "./filter.ts";
import { presentLetter } from "./present.ts";
import { Removal } from "./removal.ts";
import { type Outcome, replayPage } from "./replay.ts";
import { countsWithin, selectLetters, totalOf } from "./select.ts";

/** Strict, since a purge that ignored a filter would remove too much. */
const commandSchema = z.strictObject({
  ...scopeSchema.shape,
  step: z.string().optional(),
  unroutable: z.boolean().optional(),
  ids: z.array(z.string().regex(/^[1-9]\d{0,14}$/, "a dead letter's id is a number")).optional(),
  where: whereSchema.optional(),
  reasons: z.array(z.enum(DEAD_REASONS)).optional(),
  codes: z.array(z.int()).optional(),
  causes: z.array(z.string()).optional(),
  since: z.iso.datetime({ offset: true }).optional(),
  lastId: z.int().nonnegative().optional(),
  limit: z.int().positive().optional(),
  dryRun: z.boolean().default(false),
});

const replaySchema = commandSchema
  .extend({ data: z.base64().optional() })
  .refine(({ data, ids }) => data === undefined || ids?.length === 1, {
    path: ["data"],
    message: "it edits one dead letter, which ids must name",
  });

export function deadLetterRoutes(app: FastifyInstance, { store, log }: Mesh): void {
  app.post(ROUTES.listLetters, async (request, reply) => {
    const selection = limitedTo(request.caller, await readAs(request.raw, commandSchema));
    await sendLines(reply, log, (job: Job<DeadLetter>) => list(store, selection, job));
  });

  app.post(ROUTES.replayLetters, async (request, reply) => {
    const { dryRun, data, ...selection } = await readAs(request.raw, replaySchema);
    request.change.describe({ ...selection, dryRun, data });
    const editedData = data === undefined ? undefined : Buffer.from(data, "base64");
    await sendLines(reply, log, (job) =>
      forEachPage(
        store,
        limitedTo(request.caller, selection),
        job,
        request.change,
        (page, removal) => replayPage(store, page, { verb: "replay", dryRun, editedData }, removal),
      ),
    );
  });

  app.post(ROUTES.undoLetters, async (request, reply) => {
    const { dryRun, ...selection } = await readAs(request.raw, commandSchema);
    request.change.describe({ ...selection, dryRun });
    await sendLines(reply, log, (job) =>
      forEachPage(
        store,
        limitedTo(request.caller, selection),
        job,
        request.change,
        (page, removal) => replayPage(store, page, { verb: "undo", dryRun }, removal),
      ),
    );
  });

  app.post(ROUTES.purgeLetters, async (request, reply) => {
    const { dryRun, ...selection } = await readAs(request.raw, commandSchema);
    request.change.describe({ ...selection, dryRun });
    await sendLines(reply, log, (job) =>
      forEachPage(
        store,
        limitedTo(request.caller, selection),
        job,
        request.change,
        (page, removal) => purgePage(page, dryRun, removal),
      ),
    );
  });
}

async function list(
  store: Store,
  selection: LetterSelection & CallerScope,
  job: Job<DeadLetter>,
): Promise<{ total: number }> {
  const counts = await countsWithin(store, selection);
  for await (const page of selectLetters(
    store,
    deadLetterFilterOf(store.resources, selection, counts),
    job,
  )) {
    for (const letter of page) await job.send(presentLetter(letter));
  }
  return { total: totalOf(counts) };
}

async function forEachPage(
  store: Store,
  selection: LetterSelection & CallerScope,
  progressReporter: ProgressReporter,
  change: Change,
  action: (letters: StoredLetter[], removal: Removal) => Promise<Outcome[]>,
): Promise<LetterCommandResult> {
  let done = 0;
  let takenBySink = 0;
  let unknownOutcome = 0;
  let lastId = 0;
  const left = new Map<string, number>();
  const filter = deadLetterFilterOf(
    store.resources,
    selection,
    await countsWithin(store, selection),
  );
  const removal = new Removal(store);
  try {
    for await (const page of selectLetters(store, filter, progressReporter)) {
      for (const { id } of page) lastId = Math.max(lastId, id);
      for (const { letter, cause } of await action(page, removal)) {
        if (cause !== undefined) {
          left.set(cause, (left.get(cause) ?? 0) + 1);
          continue;
        }
        done++;
        change.addLetter(letter.subscription);
        if (letter.letterStream === "taken") takenBySink++;
        if (readFailureInfo(letter.message.headers).undo === "unknown") unknownOutcome++;
      }
    }
  } finally {
    // Finish even if the client has disconnected, or a repeated request would find copies of
    // letters that are already dealt with.
    await removal.finish();
  }
  return {
    done,
    takenBySink,
    ...(unknownOutcome > 0 && { unknownOutcome }),
    left: [...left].map(([cause, count]) => ({ cause, count })),
    lastId,
  };
}

async function purgePage(
  letters: StoredLetter[],
  dryRun: boolean,
  removal: Removal,
): Promise<Outcome[]> {
  if (!dryRun) await removal.remove(letters);
  return letters.map((letter) => ({ letter }));
}
