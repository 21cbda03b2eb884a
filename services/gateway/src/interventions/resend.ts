import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import {
  ApiError,
  type Reach,
  type ResendCommand,
  type ResendResult,
  type ResendStart,
} from "@millrace/api";
import { displayName, isChannel, isFlow, isMadeByEdit, isPassive, nameOf } from "@millrace/model";
import {
  causeOf,
  instructionOf,
  mapConcurrently,
  metaOf,
  pack,
  type Store,
  withInstruction,
} from "@millrace/store";
import { recordIntervention } from "../dead-letters/record.ts";
import { reachOf } from "../history/reach.ts";
import { eventIn } from "../history/runs/summary.ts";
import { Views } from "../history/views.ts";
import type { Job } from "../http/lines.ts";
import { mustGet } from "../resources/read/lookup.ts";
import { type Reader, readersOf } from "../resources/read/readers.ts";
import { LeftCounter } from "./left.ts";
import { copiesAt, keyOfResend } from "./resend-copies.ts";
import { selectDelivered } from "./resend-selection.ts";

/** The start of the reader's uid and a random part, then the last sequence that may be chosen. */
export const RESUME_TOKEN = /^[\da-f]{16}-\d{1,15}$/;
/** Enough at once for a group commit, and few enough that large events fit in memory. */
const EVENTS_AT_ONCE = 32;

/**
 * Stores delivered events again, on the subject that only one reader reads. Each gets a message id made
 * from the resend's token, and so a new `Idempotency-Key`. The same ids show a resend that is resumed
 * what has been sent already, so nothing else need be stored about it.
 */
export async function resend(
  store: Store,
  command: ResendCommand,
  job: Job<ResendStart>,
  onSent: () => void,
): Promise<ResendResult> {
  await store.sync();
  const reader = readerFor(store, command);
  const views = new Views(store);
  const view = await views.of(reader.channelUid);
  if (!view?.consumers.has(reader.uid)) {
    throw new ApiError(409, `${displayName(command)} is not ready to take events`);
  }

  const token = command.resume ?? newToken(reader, view.snapshot.info.state.last_seq);
  if (!token.startsWith(tagOf(reader))) {
    throw new ApiError(
      400,
      `that token is from a resend to something other than ${displayName(command)}`,
    );
  }
  const idPrefix = `resend.${token}.`;
  const copies = await copiesAt(store, reader, idPrefix);
  const counter = new LeftCounter();
  const selection = { views, view, reader, command, upTo: Number(token.split("-")[1]) };
  const chosen = await selectDelivered(selection, copies, counter, job);
  const sequences = chosen.filter((sequence) => !copies.resent.has(idPrefix + sequence));
  const reach = sinceEdit(reader, await reachOf(store, [view], command.since), command.since);
  // A run that was found did not reach back.
  const notice = command.run !== undefined && chosen.length > 0 ? {} : reach;
  const result = { ...notice, to: reader.place, sentBefore: chosen.length - sequences.length };
  if (command.dryRun) return { ...result, done: sequences.length, left: counter.left };

  await job.send({ token });
  job.begin(sequences.length);
  const awaitTurn = pacer(command.rate);
  let done = 0;
  const send = async (sequence: number): Promise<void> => {
    await awaitTurn();
    job.advance(0);
    if (await sendAgain(store, reader, sequence, idPrefix + sequence)) {
      done++;
      onSent();
    } else {
      counter.add("gone from history during the resend");
    }
    job.advance(1);
  };
  try {
    await mapConcurrently(sequences, send, {
      limit: reader.isOrdered ? 1 : EVENTS_AT_ONCE,
      stopOnError: true,
    });
  } finally {
    await store.historyWriter.flush();
  }
  return { ...result, done, left: counter.left };
}

function tagOf({ uid }: Reader): string {
  return uid.slice(0, 4);
}

function newToken(reader: Reader, lastSequence: number): string {
  return `${tagOf(reader)}${randomBytes(6).toString("hex")}-${lastSequence}`;
}

/** A step that an edit has made has a new Channel, and its predecessor's events went with the old one. */
function sinceEdit({ resource }: Reader, reach: Reach, since = ""): Reach {
  const { name, creationTimestamp } = resource.metadata;
  const createdMs = Date.parse(creationTimestamp);
  const isCovered = [since, reach.keptSince ?? ""].some((time) => Date.parse(time) >= createdMs);
  return isMadeByEdit(name) && !isCovered ? { ...reach, keptSince: creationTimestamp } : reach;
}

/** The one reader that a resend goes to. For a branch, that is its subscriber, and not its filter. */
function readerFor(store: Store, command: ResendCommand): Reader {
  const resource = mustGet(store.resources, command);
  const name = displayName(nameOf(resource));
  if (isChannel(resource) || isPassive(resource)) {
    throw new ApiError(
      400,
      `a resend goes to one Subscription, Trigger or step, and ${name} is none`,
    );
  }
  const current = readersOf(store, resource, command.step).filter(
    ({ resource: { part } }) =>
      !isFlow(resource) || (part?.cutoff === undefined && part?.role !== "filter"),
  );
  const [first] = current;
  if (first === undefined) throw new ApiError(409, `${name} is not ready to take events`);
  if (current.length > 1 && first.resource.part?.role === "branch") {
    throw new ApiError(400, `${name} has several branches; choose one with --step`);
  }
  return first;
}

/** Makes a function that resolves no more than `rate` times a second. Lost time is not made up. */
function pacer(rate: number | undefined): () => Promise<void> {
  let nextMs = 0;
  return async () => {
    if (rate === undefined) return;
    const nowMs = performance.now();
    const turnMs = Math.max(nextMs, nowMs);
    nextMs = turnMs + 1_000 / rate;
    if (turnMs > nowMs) await sleep(turnMs - nowMs);
  };
}

/** Resolves to false if the event is no longer stored. */
async function sendAgain(
  store: Store,
  reader: Reader,
  sequence: number,
  id: string,
): Promise<boolean> {
  const { channelUid: uid, replays: subject } = reader;
  const original = await store.channels.get(uid, sequence);
  if (original === undefined) return false;
  const headers = original.headers ?? [];
  const run = store.runs.of(uid, original);
  const meta = { carried: metaOf(headers).carried, hops: 0, key: keyOfResend(id) };
  const packed = pack(eventIn(store, original), meta);
  // A filter that the router left open must be decided again, or an event that never matched is sent.
  const instruction = instructionOf(headers);
  const copy = instruction ? withInstruction(packed, instruction) : packed;

  const result = await store.writer.publish({
    uid,
    subject,
    message: store.runs.passOn(copy, id, run),
    id,
  });
  if (result.kind !== "stored") {
    const name = displayName(nameOf(reader.resource));
    throw new ApiError(
      result.kind === "full" ? 429 : 503,
      `${name} can take no more: ${causeOf(result)}`,
    );
  }
  recordIntervention(store, reader, { run, sequence: result.sequence, outcome: "resent" });
  return true;
}
