import { createHash } from "node:crypto";
import { isJsonType, type Message } from "@millrace/events";
import {
  allStagesOf,
  type Catalog,
  displayName,
  flowOf,
  flowOfChildName,
  isRetiring,
  type Resource,
  type ResourceName,
  STEP_ANNOTATION,
} from "@millrace/model";
import {
  causeOf,
  originalOf,
  readLetter,
  readStored,
  runOfLetter,
  type Store,
  type StoredLetter,
} from "@millrace/store";
import { readersOf } from "../resources/read/readers.ts";
import { bySubscription, type LetterGroup } from "./by-subscription.ts";
import { recordIntervention } from "./record.ts";
import type { Removal } from "./removal.ts";
import { claimLetter, isContested, problemWithVerb, progressForUndo, type Verb } from "./undo.ts";

export interface Outcome {
  readonly letter: StoredLetter;
  /** Why it was left as it is. Unset if it was dealt with. */
  readonly cause?: string;
}

const INCOMPLETE = "the original headers were too large to store; send the event again";

/** An undo is a replay too: the event goes back to its step, marked to be undone there. */
export interface Replay {
  readonly verb: Verb;
  readonly dryRun: boolean;
  /** Takes the place of the letters' data. */
  readonly editedData?: Uint8Array;
}

export async function replayPage(
  store: Store,
  letters: readonly StoredLetter[],
  replay: Replay,
  removal: Removal,
): Promise<Outcome[]> {
  const outcomes = bySubscription(letters).map(async (group) => {
    const causes = await replayTo(store, group, replay, removal);
    return group.letters.map((letter, index) => ({ letter, cause: causes[index] }));
  });
  return (await Promise.all(outcomes)).flat();
}

/**
 * Resolves, for each letter, to why it was kept, or to undefined if it was replayed.
 *
 * A stream acknowledges what no consumer wants, and discards it. So a letter is removed only if
 * its Subscription's consumer was there both before and after the publish.
 */
async function replayTo(
  store: Store,
  { subscription: name, letters }: LetterGroup,
  { verb, dryRun, editedData }: Replay,
  removal: Removal,
): Promise<(string | undefined)[]> {
  const { resources, consumers } = store;
  const absent = letters.map(() => missingSubscription(name));
  const resource = resources.get(name);
  const reader = resource && readersOf(store, resource).find((each) => each.resource === resource);
  if (reader === undefined) return absent;

  const { uid } = reader;
  const isThere = async (): Promise<boolean> => {
    const [consumer] = await Promise.all([consumers.get(reader.channelUid, uid), resources.sync()]);
    const now = resources.get(name);
    return consumer !== undefined && now?.metadata.uid === uid && !isRetiring(now);
  };
  const restore = async (letter: StoredLetter): Promise<string | undefined> => {
    const wrongVerb = problemWithVerb(letter, verb);
    if (wrongVerb) return wrongVerb;
    const progress = verb === "undo" ? progressForUndo(store, letter) : undefined;
    const message = originalOf(letter.message, editedData, progress);
    if (message === undefined || (verb === "undo" && !progress)) return INCOMPLETE;
    const obstacle =
      problemWithReplacedStep(resources, reader.resource, letter) ??
      (editedData && problemWithEditedData(store, message, editedData));
    if (obstacle || dryRun) return obstacle;
    const lost = await claimLetter(store, letter, verb);
    if (lost) return lost;
    const id = replayId(letter, uid, editedData);
    const run = runOfLetter(letter.message.headers);
    const result = await store.writer.publish({
      uid: reader.channelUid,
      subject: reader.replays,
      message: store.runs.passOn(message, id, run),
      id,
      // A letter that this verb has claimed must not be left behind, where the other cannot have it.
      bypassesLimit: isContested(letter),
    });
    if (result.kind !== "stored")
      return `${displayName(name)} cannot take them: ${causeOf(result)}`;
    const replayed = { sequence: result.sequence, particulars: { letter: letter.id } };
    const outcome = verb === "undo" ? "undoing" : "replayed";
    if (run) recordIntervention(store, reader, { ...replayed, run, outcome });
    return undefined;
  };

  if (!(await isThere())) return absent;
  const outcomes = await Promise.all(letters.map(restore));
  if (dryRun) return outcomes;
  await store.historyWriter.flush();
  if (!(await isThere())) return absent;

  const stored = letters.filter((_letter, index) => outcomes[index] === undefined);
  await removal.remove(stored);
  return outcomes;
}

/**
 * The message id by which JetStream drops a duplicate, so that an interrupted replay is safe to
 * repeat. A replay with edited data gets another id.
 */
function replayId(letter: StoredLetter, uid: string, editedData: Uint8Array | undefined): string {
  const id = `replay.${letter.id}.${uid}`;
  return editedData ? `${id}.${createHash("sha256").update(editedData).digest("base64url")}` : id;
}

/**
 * Decodes the edited message as a dispatcher will, so that a good dead letter is not replaced by a
 * malformed event.
 */
function problemWithEditedData(
  { sizes }: Store,
  message: Message,
  editedData: Uint8Array,
): string | undefined {
  const reading = readStored(message, sizes);
  if (reading.kind !== "event") return `with the new data, ${reading.message}`;
  const contentType = String(reading.event.attributes.get("datacontenttype") ?? "");
  if (!isJsonType(contentType) || isJson(editedData)) return undefined;
  return `the new data is not valid JSON, but the event's content type is ${contentType}`;
}

function isJson(data: Uint8Array): boolean {
  try {
    JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(data));
    return true;
  } catch {
    return false;
  }
}

function missingSubscription(name: ResourceName): string {
  const flow = flowOfChildName(name);
  return flow
    ? `the step of ${displayName(flow)} that failed them is not there; apply it again`
    : `${displayName(name)} is not there to take them; apply it again`;
}

/**
 * A flow names its Subscriptions by position. If the flow was deleted and created again, that name
 * may now belong to another step, which must not get this letter.
 */
function problemWithReplacedStep(
  catalog: Catalog,
  subscription: Resource,
  letter: StoredLetter,
): string | undefined {
  const name = flowOf(subscription);
  const flow = name && catalog.get(name);
  const { origin, event } = readLetter(letter.message);
  const { uid, namespace, annotations } = subscription.metadata;
  if (name === undefined || flow === undefined || origin.uid === uid) return undefined;

  const failedAt = event.attributes.get("knativeerrordest");
  const calling = allStagesOf(flow, catalog)
    .flatMap(
      (stage) => catalog.get({ kind: "Subscription", namespace, name: stage.subscription }) ?? [],
    )
    .filter(
      (each) => catalog.recordOf(each)?.status.physicalSubscription?.subscriberUri === failedAt,
    );
  const hasMoved = calling.length > 0 && !calling.some((each) => each.metadata.uid === uid);
  if (!hasMoved && origin.step === annotations?.[STEP_ANNOTATION]) return undefined;
  return (
    `${displayName(name)} was made anew with another step in the place of step ${origin.step}; ` +
    "apply it as it was, or send the events again"
  );
}
