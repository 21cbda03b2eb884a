import type { Delivered } from "../nats/delivered.ts";
import type { BodyHold } from "./pull-budget.ts";
import type { Retry } from "./retry-records.ts";

export type MessageContent = Pick<Delivered, "headers" | "body">;

/** A message that this replica has pulled, and has not yet acknowledged. */
export interface InFlightMessage extends Omit<Delivered, keyof MessageContent> {
  /** A handler that keeps a message waiting for long may unset this, and read it again later. */
  content: MessageContent | undefined;
  /** The message's part of the process's memory budget, which is released with its content. */
  readonly hold: BodyHold;
  /** What is known of its earlier attempts, once a handler has looked that up. */
  retry: Retry | undefined;
  /** An attempt on it is under way, or has finished it. */
  isBusy: boolean;
  /** When JetStream last heard of it, and so when its ack wait last began. */
  heardAtMs: number;
}

/** What to tell JetStream about a message. */
export type AckAction =
  | { readonly kind: "ack" | "term"; readonly confirmation?: Confirmation }
  | {
      readonly kind: "nak";
      readonly delayMs: number;
      /** Set if the delay comes from a retry policy, so that an edit of the policy changes it. */
      readonly retry?: Retry;
    };

/** For a handler that must not go on until JetStream has confirmed an ack or a term. */
export interface Confirmation {
  /** Asked after each failure to get one. If it says no, the message is given a nak instead. */
  keepTrying(): boolean;
  onEnd(isConfirmed: boolean): void;
}

export const ACK: AckAction = { kind: "ack" };
export const TERM: AckAction = { kind: "term" };
/** Gives a message back at once, for this replica or another to take. */
export const NAK: AckAction = { kind: "nak", delayMs: 0 };

/** Copies field by field, since a spread would be slow on this path, which every event takes. */
export function inFlightMessage(delivered: Delivered, hold: BodyHold): InFlightMessage {
  return {
    subject: delivered.subject,
    bytes: delivered.bytes,
    sequence: delivered.sequence,
    storedAtMs: delivered.storedAtMs,
    position: delivered.position,
    count: delivered.count,
    ackSubject: delivered.ackSubject,
    content: { headers: delivered.headers, body: delivered.body },
    hold,
    retry: undefined,
    isBusy: false,
    heardAtMs: performance.now(),
  };
}
