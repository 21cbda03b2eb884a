import type { EventQuery, Finding } from "@millrace/api";
import { type CloudEvent, where } from "@millrace/events";
import { eventOfLetter, runOfLetter, type Store } from "@millrace/store";
import { deadLetterFilterOf } from "../dead-letters/filter.ts";
import { placeOfLetter, stubOf } from "../dead-letters/present.ts";
import { countsWithin, selectLetters, totalOf } from "../dead-letters/select.ts";
import type { Job } from "../http/lines.ts";
import { notFound } from "../resources/read/lookup.ts";
import { readersOf } from "../resources/read/readers.ts";
import { scheduledAmong, scheduledEvents, scheduleReportOf } from "./scheduled.ts";
import { backlogAmong, pendingRetryOf, retryReportOf, waitingEvents } from "./waiting.ts";

/**
 * Searches in the order that events move, with dead letters last. An event that moves on during the
 * search may be found twice. It can be missed only at the moment when its scheduled wait ends.
 */
export async function find(store: Store, query: EventQuery, job: Job<Finding>): Promise<void> {
  const counts = await countsWithin(store, query);
  const resource = store.resources.get(query);
  // Dead letters outlive their flow.
  if (resource === undefined && counts.length === 0) throw notFound(query, store.resources);

  const readers = resource ? readersOf(store, resource, query.step) : [];
  const letterCount = totalOf(deadLetterFilterOf(store.resources, query, counts).counts);
  const scheduledCount = (await scheduledAmong(store, readers)) ?? 0;
  job.begin(letterCount + scheduledCount + (await backlogAmong(store, readers)));

  for await (const waiting of waitingEvents(store, readers, where(query.where), job)) {
    const { reader, unfinished, message, event, run } = waiting;
    // A paused dispatcher keeps the messages that it had already pulled, but makes no calls for them.
    const state = waiting.state === "inProgress" && reader.isPaused ? "waiting" : waiting.state;
    const retry = pendingRetryOf(unfinished, message.sequence);
    const report = retry && retryReportOf(retry);
    await job.send({ ...identityOf(event), state, ...reader.place, run, retry: report });
  }
  for await (const found of scheduledEvents(store, readers, where(query.where), job)) {
    const { reader, step, message, event, run } = found;
    const schedule = scheduleReportOf(step, message);
    await job.send({ ...identityOf(event), state: "scheduled", ...reader.place, run, schedule });
  }
  await findDead(store, query, job);
}

async function findDead(store: Store, query: EventQuery, job: Job<Finding>): Promise<void> {
  // Counted again, since a step may have had its first letter meanwhile.
  const filter = deadLetterFilterOf(store.resources, query, await countsWithin(store, query));
  const sameProgress = { ...job, begin: (): void => undefined };
  for await (const page of selectLetters(store, filter, sameProgress)) {
    for (const letter of page) {
      const identity = identityOf(eventOfLetter(letter.message));
      const place = placeOfLetter(letter);
      const run = runOfLetter(letter.message.headers);
      await job.send({ ...identity, state: "dead", ...place, run, deadLetter: stubOf(letter) });
    }
  }
}

type Identity = Pick<Finding, "id" | "source" | "type" | "subject">;

function identityOf({ attributes }: CloudEvent): Identity {
  const text = (name: string): string => String(attributes.get(name));
  const subject = attributes.get("subject")?.toString();
  return { id: text("id"), source: text("source"), type: text("type"), subject };
}
