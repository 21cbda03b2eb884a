import { setTimeout as sleep } from "node:timers/promises";
import type { CloudEvent } from "@millrace/events";
import { compileFilters } from "@millrace/events/filter";
import { eventInput, type Scope } from "@millrace/expressions";
import { type Binding, displayName, type Obstacle, routedStreamIdOf } from "@millrace/model";
import {
  causeOf,
  type Output,
  type Published,
  pack,
  withAcceptedTime,
  withInstruction,
} from "@millrace/store";
import type { DispatchContext } from "../context.ts";
import type { DecodedEvent } from "../decode.ts";
import { checkHopLimit } from "../failure/hop-limit.ts";
import { finalFailure } from "../failure/send-failure.ts";
import type { Fence } from "../guard/fence.ts";
import { CappedWriter } from "../overflow/capped-writer.ts";
import type { Overflowed } from "../overflow/overflow-letters.ts";
import { partitionOf } from "../scheduling/keyed-queue.ts";
import type { RoutingBatcher } from "../scheduling/routing-batcher.ts";
import type { SendResult } from "../transport/send.ts";
import { decideFilters } from "./data-filter.ts";
import type { Attempt, Handler } from "./handler.ts";
import { RoutingTable, type TriggerRoute } from "./routing-table.ts";

/** `isOpen` means that the Trigger's own dispatcher must finish deciding its filters. */
type Match = TriggerRoute & { readonly isOpen?: boolean };

/** The longest that all of an event's Triggers wait for one Trigger's `jsonata` filter. */
const FILTER_PATIENCE_MS = 500;
const RETRY_MS = 250;
/** While events wait for room, refusals keep coming. After this long with none, there is room. */
const FULL_FOR_MS = 4 * RETRY_MS;

function isSafe(result: Published | Overflowed | undefined): boolean {
  return result?.kind === "stored" || result?.kind === "overflowed";
}

/** Tests each of a Broker's events against all its Triggers, and stores it for those that match. */
export class Router implements Handler<DecodedEvent> {
  readonly #context: DispatchContext;
  readonly #binding: Binding;
  readonly #fence: Fence;
  readonly #batcher: RoutingBatcher;
  readonly #table: RoutingTable;
  readonly #capped: CappedWriter;
  #refusal: { readonly full: Published & { kind: "full" }; readonly atMs: number } | undefined;

  constructor(context: DispatchContext, binding: Binding, fence: Fence, batcher: RoutingBatcher) {
    this.#context = context;
    this.#binding = binding;
    this.#fence = fence;
    this.#batcher = batcher;
    this.#table = new RoutingTable(context.store, binding);
    this.#capped = new CappedWriter(context);
  }

  /** Set while the Triggers' stream has no room, so that their status can say so. */
  get obstacle(): Obstacle | undefined {
    const refusal = this.#refusal;
    if (refusal === undefined || performance.now() - refusal.atMs > FULL_FOR_MS) return undefined;
    const broker = displayName(this.#binding.subscription);
    const cause =
      refusal.full.bound === "limit"
        ? `the backlogs of its Triggers fill ${broker} (--max-backlog)`
        : causeOf(refusal.full);
    return { reason: "BrokerFull", message: `no event is routed, as ${cause}` };
  }

  get waiting(): number {
    return this.#batcher.size;
  }

  /** An event that no ordered Trigger wants gets a queue of its own, and waits for no other. */
  async queueKeyOf({ event, sequence }: DecodedEvent): Promise<string> {
    const routes = event ? await this.#table.matching(event) : [];
    return routes.some(({ isOrdered }) => isOrdered) ? partitionOf(event) : `alone ${sequence}`;
  }

  handle(attempt: Attempt<DecodedEvent>): Promise<SendResult> | SendResult {
    const { reading, meta } = attempt.message;
    const broker = this.#context.sender.addressOf({ kind: "mesh", to: this.#binding.channel });
    if (reading.kind === "event") return this.#route(attempt, reading.event, broker);
    // Routing is no hop, but a failure counts as one, or a sink could feed it back for ever.
    const looping = checkHopLimit(meta.hops + 1, broker);
    return looping ?? finalFailure("malformed", broker, 400, reading.message);
  }

  /** Waits for room without end. The Broker's own stream then fills, and refuses new events. */
  async #route(
    { message: decoded, carried, policy }: Attempt<DecodedEvent>,
    event: CloudEvent,
    broker: string,
  ): Promise<SendResult> {
    const { writer, runs } = this.#context.store;
    const message = pack(event, { carried, hops: decoded.meta.hops });
    const uid = routedStreamIdOf(this.#binding.channelUid);

    let routes: readonly Match[] = await this.#table.matching(event);
    if (routes.some(({ filters }) => compileFilters(filters)(event) !== true)) {
      const scope = { root: eventInput(event) };
      routes = (await Promise.all(routes.map((route) => this.#decide(route, event, scope)))).flat();
    }
    // A router that keeps order takes a key's events one at a time, and each would wait afresh.
    if (!policy.action.ordered) await this.#batcher.admit(routes.map((route) => route.uid));

    const outputs: Output[] = [];
    for (let isRepeat = decoded.isRedelivered; routes.length > 0; isRepeat = true) {
      const startedMs = performance.now();
      const results = await Promise.all(
        routes.map(({ subject, keyOf, isOpen, isListener, cap }) => {
          const id = keyOf(decoded);
          const dated = isListener ? withAcceptedTime(message, decoded.storedAtMs) : message;
          const copy = isOpen ? withInstruction(dated, { kind: "filter" }) : dated;
          const write = { uid, subject, message: runs.passOn(copy, id, decoded.run), id };
          // An event that may not match must not become the Trigger's dead letter.
          if (cap === undefined || isOpen) return writer.publish(write);
          return this.#capped.publish(cap, { write, decoded, carried, isRepeat });
        }),
      );
      this.#batcher.noteWrite(performance.now() - startedMs);
      if (results.some(({ kind }) => kind === "tooLarge")) {
        const why = "the event is too large to store for its Triggers";
        return finalFailure("status", broker, 413, why);
      }
      const full = results.find((result) => result.kind === "full");
      if (full) this.#refusal = { full, atMs: performance.now() };

      for (const [index, result] of results.entries()) {
        if (result.kind !== "stored") continue;
        outputs.push({ stream: uid, sequence: result.sequence, trigger: routes[index]?.name });
      }
      routes = routes.filter((_route, index) => !isSafe(results[index]));
      if (routes.length === 0) break;
      await sleep(RETRY_MS);
      if (this.#fence.isClosed) return { kind: "interrupted" };
    }
    return { kind: "accepted", outputs };
  }

  /**
   * Evaluates one Trigger's `jsonata` filters. If that is slow or fails, the event is stored for the
   * Trigger all the same, with the question open. The delay, or the count of errors, is then its alone.
   */
  async #decide(route: TriggerRoute, event: CloudEvent, scope: Scope): Promise<Match[]> {
    const { evaluator } = this.#context;
    const { uid: owner, filters } = route;
    if (compileFilters(filters)(event) === true) return [route];
    const request = { owner, scope, patienceMs: FILTER_PATIENCE_MS };
    const match = evaluator.isSlow(owner)
      ? undefined
      : await decideFilters(evaluator, filters, event, request);
    if (match?.kind !== "evaluated") return [{ ...route, isOpen: true }];
    return match.result ? [route] : [];
  }
}
