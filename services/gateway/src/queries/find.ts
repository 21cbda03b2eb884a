import type { EventQuery, Finding } from "@millrace/api";
import {
  type CloudEvent,
  decodeNats,
  fromNats,
  NO_LIMITS,
  type Where,
  where,
} from "@millrace/events";
import {
  eventOfLetter,
  type Mesh,
  mapConcurrently,
  type Store,
  type Unfinished,
  unfinishedOf,
} from "@millrace/store";
import { deadLetterFilterOf } from "../dead-letters/filter.ts";
import { placeOfLetter, stubOf } from "../dead-letters/present.ts";
import { countsWithin, selectLetters, totalOf } from "../dead-letters/select.ts";
import type { Job } from "../http/lines.ts";
import { notFound } from "../resources/read/lookup.ts";
import { byChannel, isFor, type Reader, readersOf } from "../resources/read/readers.ts";
import { firstUnfinished, messageStateOf } from "./message-state.ts";

/**
 * Searches in the order that events move, with dead letters last. An event that moves on during the
 * search may be found twice, but is never missed.
 */
export async function find(mesh: Mesh, query: EventQuery, job: Job<Finding>): Promise<void> {
  const { store } = mesh;
  const counts = await countsWithin(store, query);
  const resource = store.resources.get(query);
  // Dead letters outlive their flow.
  if (resource === undefined && counts.length === 0) throw notFound(query, store.resources);

  const channels = byChannel(resource ? readersOf(store, resource, query.step) : []);
  const backlogs = await Promise.all(
    [...channels.keys()].map((uid) => store.channels.backlogOf(uid)),
  );
  const letterCount = totalOf(deadLetterFilterOf(store.resources, query, counts).counts);
  job.begin(backlogs.reduce((sum, backlog) => sum + backlog, letterCount));

  const tests = where(query.where);
  for (const [uid, readers] of channels) await findWaiting(mesh, uid, readers, tests, job);
  await findDead(store, query, job);
}

async function findWaiting(
  mesh: Mesh,
  channelUid: string,
  readers: readonly Reader[],
  tests: Where,
  job: Job<Finding>,
): Promise<void> {
  const { store } = mesh;
  const consumers = new Map(
    (await store.channels.busyReadersOf(channelUid)).map((each) => [each.uid, each]),
  );
  const busy: { reader: Reader; unfinished: Unfinished }[] = [];
  await mapConcurrently(readers, async (reader) => {
    const consumer = consumers.get(reader.uid);
    const address = store.consumers.ofEvents(channelUid, reader.uid);
    if (consumer) busy.push({ reader, unfinished: await unfinishedOf(mesh, address, consumer) });
  });
  busy.sort((a, b) => readers.indexOf(a.reader) - readers.indexOf(b.reader));
  const subjects = [...new Set(busy.flatMap(({ unfinished }) => unfinished.consumer.subjects))];
  const from = Math.min(...busy.map(({ unfinished }) => firstUnfinished(unfinished)));

  for await (const page of store.channels.read(channelUid, { subjects, from })) {
    for (const message of page) {
      const content = { headers: message.headers ?? [], body: message.body };
      const decoding = decodeNats(content, store.sizes);
      if (decoding.kind !== "decoded" || tests.rulesOut(decoding.message)) continue;
      const reading = fromNats(decoding.message, NO_LIMITS);
      if (reading.kind !== "event" || !tests.matches(reading.event)) continue;

      for (const { reader, unfinished } of busy) {
        if (!isFor(reader, message)) continue;
        const messageState = messageStateOf(message.sequence, unfinished);
        if (messageState === "acknowledged") continue;
        // A paused dispatcher keeps the messages that it had already pulled, but makes no calls for
        // them.
        const state = messageState === "inProgress" && reader.isPaused ? "waiting" : messageState;
        await job.send({ ...identityOf(reading.event), state, ...reader.place });
      }
    }
    job.advance(page.length);
  }
}

async function findDead(store: Store, query: EventQuery, job: Job<Finding>): Promise<void> {
  // Counted again, since a step may have had its first letter meanwhile.
  const filter = deadLetterFilterOf(store.resources, query, await countsWithin(store, query));
  const sameProgress = { ...job, begin: (): void => undefined };
  for await (const page of selectLetters(store, filter, sameProgress)) {
    for (const letter of page) {
      const identity = identityOf(eventOfLetter(letter.message));
      const place = placeOfLetter(letter);
      await job.send({ ...identity, state: "dead", ...place, deadLetter: stubOf(letter) });
    }
  }
}

type Identity = Pick<Finding, "id" | "source" | "type" | "subject">;

function identityOf({ attributes }: CloudEvent): Identity {
  const text = (name: string): string => String(attributes.get(name));
  const subject = attributes.get("subject")?.toString();
  return { id: text("id"), source: text("source"), type: text("type"), subject };
}
