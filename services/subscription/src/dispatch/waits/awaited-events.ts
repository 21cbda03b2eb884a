import { type CloudEvent, dataEditor } from "@millrace/events";
import {
  arrivalsStreamIdOf,
  type Binding,
  describeAwaited,
  type SchedulingStep,
  schedulingSteps,
  type Wait,
  type WaitAction,
  waitingTimeMs,
} from "@millrace/model";
import {
  eventOfLetter,
  type StoredMessage,
  type WaitNote,
  SHOWN_KEY_LENGTH,
} from "@millrace/store";
import type { ApiCalls } from "../api-call/api-call.ts";
import type { Forwarder } from "../calls/forwarder.ts";
import { STORED } from "../calls/requests.ts";
import type { DispatchContext } from "../context.ts";
import type { DecodedEvent } from "../decode.ts";
import { expressionFailure, finalFailure } from "../failure/send-failure.ts";
import type { Attempt } from "../handlers/handler.ts";
import { stepAddressOf } from "../handlers/step-expressions.ts";
import type { Response } from "../transport/call.ts";
import { PASSED, type SendResult } from "../transport/send.ts";
import { awaitedSpanOf } from "./decide-wait.ts";

export interface WaitParts {
  readonly context: DispatchContext;
  readonly binding: Binding;
  readonly forwarder: Forwarder;
  readonly apiCalls: ApiCalls;
}

/** One event at a `waitFor` step. */
interface Waiter {
  readonly attempt: Attempt<DecodedEvent>;
  readonly event: CloudEvent;
  readonly action: WaitAction;
  readonly wait: Wait & { readonly kind: "waitFor" };
  readonly note: Required<WaitNote>;
  /** Its time is up, and every event that the Broker accepted before then has been heard. */
  readonly isDue: boolean;
}

const TIMEOUT = "timeout";

/**
 * Joins a `waitFor`'s events with the events that they await. Each side stores itself and then looks
 * for the other, so at least one finds both. A decision then settles which arrival, or the timeout, wins.
 */
export class AwaitedEvents {
  readonly #parts: WaitParts;

  constructor(parts: WaitParts) {
    this.#parts = parts;
  }

  async settle(waiter: Waiter, schedule: () => Promise<SendResult>): Promise<SendResult> {
    const { store } = this.#parts.context;
    const arrival = await this.#findArrival(waiter);
    if (arrival === undefined && !waiter.isDue) {
      const scheduled = await schedule();
      if (scheduled.kind === "accepted" && (await this.#findArrival(waiter)))
        await this.#wake(scheduled);
      return scheduled;
    }

    if (arrival && waiter.attempt.message.isRedelivered) await this.#wakeCopies(waiter);
    const proposal = arrival ? String(arrival.sequence) : TIMEOUT;
    const winner = await store.decisions.decide(`${waiter.attempt.message.key} wait`, proposal);
    if (winner === TIMEOUT) return this.#timeOut(waiter);
    const stream = arrivalsStreamIdOf(this.#flowUid);
    const won = winner === proposal ? arrival : await store.channels.get(stream, Number(winner));
    if (won) return this.#goOnWith(waiter, won);
    // An arrival is trimmed a while after its runs have gone on. A crash can leave a copy of one of
    // them that comes later still, and has nothing left to do.
    if (await store.decisions.outcomeOf(releaseIdOf(waiter))) return { ...PASSED, isSkipped: true };
    const why = "waitFor: the awaited event came, and has been erased since";
    return finalFailure("expression", stepAddressOf(waiter.attempt), 422, why);
  }

  #findArrival({ attempt, wait, note }: Waiter): Promise<StoredMessage | undefined> {
    const window = {
      startedAtMs: attempt.message.progress?.startedAtMs ?? note.startMs,
      sinceMs: note.startMs,
      timeoutMs: waitingTimeMs(wait),
    };
    const awaited = { flowUid: this.#flowUid, waitFor: wait, key: note.key };
    return this.#parts.context.store.arrivals.find(awaited, awaitedSpanOf(window));
  }

  get #step(): SchedulingStep | undefined {
    const { context, binding } = this.#parts;
    return schedulingSteps(context.store.resources).get(binding.channelUid);
  }

  get #flowUid(): string {
    return this.#step?.flowUid ?? "";
  }

  /** The awaited event came between the first look and the scheduling, so its listener found no one. */
  async #wake({ deferral }: SendResult & { readonly kind: "accepted" }): Promise<void> {
    const { store } = this.#parts.context;
    const step = this.#step;
    if (step && deferral?.kind === "scheduled") {
      await store.scheduled.wakeAt(step, [deferral.sequence], "recheck");
    }
  }

  /**
   * An earlier delivery may have scheduled the event, and crashed before its second look. That copy
   * would go on at its timeout, long after the next step has forgotten that it has had the run.
   */
  async #wakeCopies({ note }: Waiter): Promise<void> {
    const { store } = this.#parts.context;
    const step = this.#step;
    if (step) await store.scheduled.wakeWaitingFor(step, note.key);
  }

  #timeOut(waiter: Waiter): Promise<SendResult> | SendResult {
    const { attempt, wait, note } = waiter;
    if (wait.onTimeout === "continue") return this.#goOn(waiter, STORED);
    const key = JSON.stringify(note.key.slice(0, SHOWN_KEY_LENGTH));
    const isEarly = Date.now() < note.startMs + waitingTimeMs(wait);
    const end = isEarly
      ? "before an operator timed it out"
      : `within the timeout of ${wait.timeout}`;
    const why = `waitFor: ${describeAwaited(wait)} did not come for the key ${key} ${end}`;
    return { ...finalFailure("timeout", stepAddressOf(attempt), 408, why), isSummary: true };
  }

  /** Notes the release only once it is stored, so that the note can never stand for a lost run. */
  async #goOnWith(waiter: Waiter, { headers = [], body }: StoredMessage): Promise<SendResult> {
    const sent = await this.#goOn(waiter, responseOf(eventOfLetter({ headers, body })));
    if (sent.kind !== "accepted") return sent;
    await this.#parts.context.store.decisions.decide(releaseIdOf(waiter), "done");
    return sent;
  }

  async #goOn({ attempt, event, action }: Waiter, response: Response): Promise<SendResult> {
    const { context, forwarder, apiCalls } = this.#parts;
    const setMembers = action.result === undefined ? undefined : dataEditor(event);
    if (setMembers === undefined) return forwarder.passOn(attempt, PASSED, event);
    const kept = await apiCalls
      .of(action)
      .withResult(event, setMembers, response, context.store.sizes);
    if (kept.kind !== "evaluated") return expressionFailure(kept, stepAddressOf(attempt));
    return forwarder.passOn(attempt, PASSED, kept.result);
  }
}

function releaseIdOf({ attempt }: Waiter): string {
  return `${attempt.message.key} released`;
}

/** `result` reads the awaited event's data as it would read a response's body. */
function responseOf({ attributes, data }: CloudEvent): Response {
  const type = attributes.get("datacontenttype")?.toString();
  const headers = type === undefined ? [] : [["content-type", type] as const];
  return { ...STORED, status: 200, headers, body: data ?? STORED.body };
}
