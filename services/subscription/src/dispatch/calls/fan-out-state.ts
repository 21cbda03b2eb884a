import { type CloudEvent, checkSize, type EventLimits, jsonAt } from "@millrace/events";
import type { FanOut } from "@millrace/model";
import type { FinishedCall, RunProgress } from "@millrace/store";
import type { Members } from "../api-call/result.ts";
import type { DecodedEvent } from "../decode.ts";
import type { Attempt } from "../handlers/handler.ts";
import { undoableOf, withUndoable } from "../progress/progress.ts";
import type { Response } from "../transport/call.ts";
import { onlyDoubts, type PendingCall } from "./call-round.ts";
import { type FanOutCall, itemEvent, membersSoFar, withMembers } from "./fan-out-calls.ts";
import type { StepCall, StepCaller } from "./step-caller.ts";

/** The quotes, the colon and the comma around a member, or the `null` of an unfinished item. */
const PUNCTUATION_BYTES = 6;

/** What the calls of one `parallel` or `forEach` have achieved for one event. Its size is bounded. */
export class FanOutState {
  readonly finished: Record<string, FinishedCall>;
  readonly #attempt: Attempt<DecodedEvent>;
  readonly #event: CloudEvent;
  readonly #limitBytes: number;
  #progress: RunProgress | undefined;
  #dataBytes: number;
  #undoBytes = 0;

  constructor(attempt: Attempt<DecodedEvent>, event: CloudEvent, limitBytes: number) {
    this.#attempt = attempt;
    this.#event = event;
    this.#limitBytes = limitBytes;
    this.#progress = attempt.message.progress;
    this.finished = { ...this.#progress?.finished };
    this.#dataBytes = Object.values(this.finished).reduce(
      (sum, { members = [] }) => sum + bytesOf(members),
      event.data?.length ?? 0,
    );
  }

  get progress(): RunProgress {
    return { ...this.#progress, finished: this.finished, isUnknown: undefined };
  }

  pending(call: FanOutCall, caller: StepCaller): PendingCall {
    const { id, label, route, item } = call;
    const { message } = this.#attempt;
    const stepCall: StepCall = {
      route,
      label,
      event: this.#event,
      variables: item && { item: { json: item.json }, index: { json: String(item.index) } },
      sent: item && itemEvent(this.#event, item),
      key: `${message.key}-${id}`,
      idempotencyKey: `${message.idempotencyKey}-${id}`,
      onResponse: (response) => this.#noteUndoable(call, stepCall.idempotencyKey, response),
      onFinished: (members) => this.#noteFinished(id, members),
    };
    return { id, label, route, make: (number) => caller.call(this.#attempt, stepCall, number) };
  }

  #noteUndoable({ route, item }: FanOutCall, key: string, response: Response): string | undefined {
    if (route.undo === undefined) return undefined;
    const undoable = undoableOf(route.undo, key, response, item);
    this.#progress = withUndoable(this.#progress, route.undo, undoable);
    this.#undoBytes += undoable.result?.length ?? 0;
    if (this.#undoBytes <= this.#limitBytes) return undefined;
    return `undo: the responses that it keeps for $result are over ${this.#limit}`;
  }

  #noteFinished(id: string, members: Members): string | undefined {
    const dataBytes = this.#dataBytes + bytesOf(members);
    if (members.length > 0 && dataBytes > this.#limitBytes) {
      return `result: with this response in it, the event's data would be over ${this.#limit}`;
    }
    this.#dataBytes = dataBytes;
    this.finished[id] = { members };
    return undefined;
  }

  get #limit(): string {
    return `the size limit of ${this.#limitBytes} bytes (--max-event-bytes)`;
  }
}

function bytesOf(members: Members): number {
  return members.reduce(
    (sum, [name, json]) => sum + Buffer.byteLength(name + json) + PUNCTUATION_BYTES,
    0,
  );
}

/**
 * A dead letter shows the results so far in its event's data, and a replay takes them from there. They
 * stay in the progress instead if they do not fit, or would replace a list that `forEach` may need again.
 */
export function forLetter(
  limits: EventLimits,
  action: FanOut,
  event: CloudEvent,
  calls: readonly FanOutCall[],
  given: RunProgress,
): { readonly event: CloudEvent; readonly progress: RunProgress } {
  const progress = { ...given, retries: onlyDoubts(given.retries) };
  const members = membersSoFar(action, calls, given.finished ?? {}, event);
  const finished = calls.filter(({ id }) => given.finished?.[id]);
  const isInData = finished.some(({ id }) => given.finished?.[id]?.members === undefined);
  const replacesList =
    action.kind === "forEach" &&
    !isInData &&
    members.some(([name]) => event.data && jsonAt(event.data, [name]) !== undefined);
  const merged = withMembers(event, members);
  if (finished.length === 0 || replacesList || checkSize(merged, limits))
    return { event, progress };
  const inData = Object.fromEntries(finished.map(({ id, item }) => [id, { index: item?.index }]));
  return { event: merged, progress: { ...progress, finished: inData } };
}
