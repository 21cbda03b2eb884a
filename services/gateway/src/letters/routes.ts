import { type DeadLetter, type LetterSelection, type LetterTally, ROUTES } from "@millrace/api";
import type { Mesh, ShelvedLetter, Store } from "@millrace/store";
import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { readAs } from "../http/body.ts";
import { sendLines } from "../http/lines.ts";
import { scopeSchema } from "../resources/names.ts";
import { presentLetter } from "./present.ts";
import { type Outcomes, replayPage } from "./replay.ts";
import { countsWithin, selectLetters } from "./select.ts";

const commandSchema = scopeSchema.extend({
  ids: z.array(z.string().regex(/^[1-9]\d{0,14}$/, "a dead letter's id is a number")).optional(),
  limit: z.int().positive().optional(),
  dryRun: z.boolean().default(false),
});

type PageAction = (store: Store, letters: ShelvedLetter[], dryRun: boolean) => Promise<Outcomes>;

export function letterRoutes(app: FastifyInstance, { store, log }: Mesh): void {
  app.post(ROUTES.listLetters, async (request, reply) => {
    await sendLines(reply, list(store, await readAs(request.raw, commandSchema)), log);
  });

  const actions = { [ROUTES.replayLetters]: replayPage, [ROUTES.purgeLetters]: purgePage };
  for (const [path, action] of Object.entries(actions)) {
    app.post(path, async (request, reply) => {
      const { dryRun, ...selection } = await readAs(request.raw, commandSchema);
      await sendLines(reply, forEachPage(store, selection, action, dryRun), log);
    });
  }
}

async function* list(
  store: Store,
  selection: LetterSelection,
): AsyncGenerator<DeadLetter, { total: number }> {
  const counts = await countsWithin(store, selection);
  for await (const page of selectLetters(store, selection, counts)) {
    for (const letter of page) yield presentLetter(letter);
  }
  return { total: counts.reduce((sum, { count }) => sum + count, 0) };
}

/** Yields the number done so far, which also keeps a long request's connection alive. */
async function* forEachPage(
  store: Store,
  selection: LetterSelection,
  action: PageAction,
  dryRun: boolean,
): AsyncGenerator<number, LetterTally> {
  let done = 0;
  const left = new Map<string, number>();
  for await (const page of selectLetters(store, selection, await countsWithin(store, selection))) {
    for (const cause of await action(store, page, dryRun)) {
      if (cause === undefined) done++;
      else left.set(cause, (left.get(cause) ?? 0) + 1);
    }
    yield done;
  }
  return { done, left: [...left].map(([cause, count]) => ({ cause, count })) };
}

async function purgePage(
  store: Store,
  letters: ShelvedLetter[],
  dryRun: boolean,
): Promise<Outcomes> {
  if (!dryRun) await Promise.all(letters.map((letter) => store.shelves.remove(letter)));
  return letters.map(() => undefined);
}
