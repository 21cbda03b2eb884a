import type { CloudEvent, Reading } from "@millrace/events";
import { type Binding, flowOfChildName } from "@millrace/model";
import {
  type Content,
  continuedKeyOf,
  type EnvelopeMeta,
  idempotencyKeys,
  type InFlightMessage,
  type Keyed,
  type MessageContent,
  metaOf,
  readLetter,
  readStored,
  type RunProgress,
  runOfLetter,
  type Store,
} from "@millrace/store";

/** What every stored message yields, whether it is an event or a dead letter. */
export interface Decoded {
  /** Undefined for a message that is no CloudEvent. */
  readonly event: CloudEvent | undefined;
  readonly meta: EnvelopeMeta;
  /** The id of its run. A dead letter of the first release has none. */
  readonly run: string | undefined;
  /** Names the stored message. It is the same on every attempt, and on every replica. */
  readonly position: string;
  /** The message id of whatever this delivery stores, so that a channel stores that once. */
  readonly key: string;
  /** For a service outside. It differs from `key` on a replay, which a channel must not drop. */
  readonly idempotencyKey: string;
}

export interface DecodedEvent extends Decoded, Keyed {
  readonly run: string;
  readonly reading: Reading;
  /** What its dead letter would hold. */
  readonly content: Content;
  /** Whether JetStream has delivered it before, so that some of its work may be done. */
  readonly isRedelivered: boolean;
  /** Millrace stored it for this one reader: it is a replay, a resend or a continuation. */
  readonly isOwn: boolean;
  /** This message's key. `key` differs on a continuation, where it is that of the first delivery. */
  readonly ownKey: string;
  readonly progress: RunProgress | undefined;
}

export interface DecodedLetter extends Decoded {
  readonly event: CloudEvent;
  /** The letter as it is stored, which is copied once the sink has taken it. */
  readonly stored: MessageContent;
}

export type Decode<Message> = (message: InFlightMessage, content: MessageContent) => Message;

const UNREADABLE: Reading = { kind: "invalid", message: "its NATS headers are not valid" };

/** Reads the messages of a channel, for one Subscription or one Broker's router. */
export function eventDecoder(
  store: Store,
  { revision, channelUid, subscription }: Binding,
): Decode<DecodedEvent> {
  const keyOf = idempotencyKeys(store, revision.uid, channelUid);
  const replaySubject = store.layout.replay(channelUid, revision.uid);
  // Another Subscription on a step's Channel sees the same messages, and must undo nothing.
  const isStep = flowOfChildName(subscription)?.kind === "Sequence";

  return ({ subject, sequence, storedAtMs, count }, { headers, body }) => {
    const message = { headers: headers ?? [], body };
    const reading = headers ? readStored(message, store.sizes) : UNREADABLE;
    const event = reading.kind === "event" ? reading.event : undefined;
    const meta = metaOf(message.headers);
    const ownKey = keyOf({ sequence, storedAtMs, headers });
    const run = store.runs.of(channelUid, { sequence, headers });
    // A producer can write any header, but publishes on other subjects.
    const isOwn = subject === replaySubject;
    const key = (isOwn && continuedKeyOf(message.headers)) || ownKey;
    return {
      sequence,
      storedAtMs,
      headers,
      reading,
      event,
      content: event ? { kind: "event", event } : { kind: "malformed", message },
      isRedelivered: count > 1,
      meta,
      isOwn,
      run,
      progress: isStep ? store.runs.progressOf(run, message) : undefined,
      position: `${channelUid}.${sequence}`,
      key,
      ownKey,
      idempotencyKey: (isOwn && meta.key) || key,
    };
  };
}

/** Reads one Subscription's dead letters, for its sink. */
export function letterDecoder(store: Store, { revision }: Binding): Decode<DecodedLetter> {
  const keyOf = idempotencyKeys(store, revision.uid, "letters");

  return ({ sequence, storedAtMs }, stored) => {
    const { event, meta } = readLetter({ headers: stored.headers ?? [], body: stored.body });
    const key = `letter.${sequence}`;
    const idempotencyKey = keyOf({ sequence, storedAtMs, headers: undefined });
    const run = runOfLetter(stored.headers ?? []);
    return { event, meta, run, stored, position: `${revision.uid}.${key}`, key, idempotencyKey };
  };
}
