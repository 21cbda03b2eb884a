/** Puts the real engine together for one task, with ports that lead to the simulated world. */

import { Evaluator } from "../../../packages/expressions/src/index.ts";
import { Runs } from "../../../packages/store/src/publish/runs.ts";
import { sizesOf } from "../../../packages/store/src/streams/sizes.ts";
import { Arrivals } from "../../../packages/store/src/waits/arrivals.ts";
import { Decisions } from "../../../packages/store/src/waits/decisions.ts";
import { ScheduledEvents } from "../../../packages/store/src/waits/scheduled-events.ts";
import { AttemptRunner } from "../../../services/subscription/src/dispatch/attempt-runner.ts";
import { eventDecoder } from "../../../services/subscription/src/dispatch/decode.ts";
import { ActionHandlers } from "../../../services/subscription/src/dispatch/handlers/action-handlers.ts";
import { StepHandler } from "../../../services/subscription/src/dispatch/handlers/step.ts";
import { EventRecorder } from "../../../services/subscription/src/dispatch/recording/event-recorder.ts";
import { Sender } from "../../../services/subscription/src/dispatch/transport/sender.ts";
import type { Flow } from "./flow.ts";
import type { Scheduler, Task } from "./scheduler.ts";
import type { Shop } from "./shop.ts";
import { LAYOUT, type Streams } from "./streams.ts";

export interface Surroundings {
  readonly flow: Flow;
  readonly scheduler: Scheduler;
  readonly streams: Streams;
  readonly shop: Shop;
}

const NO_ANSWER = { kind: "unavailable", cause: "the answer was lost" };
const evaluator = new Evaluator({ maxBytes: () => 1_000_000 });
const ignore = () => {};
const observe = () => ({ end: ignore });

export function storeFor({ flow, scheduler, streams }: Surroundings, task: Task) {
  function request(subject: string, body: string | Uint8Array) {
    const ask = () => {
      const answer = streams.answer(subject, body);
      return { json: () => answer };
    };
    const isRead = /\.(?:GET|INFO)\./.test(subject);
    return isRead ? scheduler.read(task, ask) : scheduler.write<unknown>(task, ask, "timeout");
  }
  const add = (stream: string, subject: string, message, id: string) =>
    scheduler.write<unknown>(
      task,
      () => streams.add(stream, subject, message, id, task),
      NO_ANSWER,
    );
  const storedAt = ({ stream }, sequence: number) => streams.all(stream)[sequence - 1];

  const jetStream = { layout: LAYOUT, apiPrefix: "api", client: { request, epoch: 0 } };
  const store = {
    jetStream,
    layout: LAYOUT,
    resources: flow.catalog,
    sizes: sizesOf(flow.catalog.settings, 8_000_000),
    runs: new Runs(flow.catalog),
    holds: { isHeldForBackup: false },
    decisions: new Decisions(jetStream),
    arrivals: new Arrivals(jetStream),
    writer: { publish: ({ uid, subject, message, id }) => add(uid, subject, message, id) },
    deadLetterStore: {
      add: (owner, letter, id) => add("dead", LAYOUT.letters("dead", owner), letter, id),
    },
    retries: {
      get: (consumer, sequence) => scheduler.read(task, () => storedAt(consumer, sequence).retry),
      update: (consumer, sequence, change) =>
        scheduler.write(task, () => (storedAt(consumer, sequence).retry = change())),
    },
    channels: {
      get: (stream, sequence) => scheduler.read(task, () => storedAt({ stream }, sequence)),
      lastSequenceOf: (stream) => scheduler.read(task, () => streams.all(stream).length),
      hasFinished: (stream, _reader, upTo) =>
        scheduler.read(task, () => streams.held(stream).every(({ sequence }) => sequence > upTo)),
      async *read(stream, { from, to }) {
        const isWanted = ({ sequence }) => sequence >= from && sequence <= to;
        yield await scheduler.read(task, () => streams.held(stream).filter(isWanted));
      },
    },
    consumers: { get: async () => ({}) },
    withdrawals: { testFor: () => ignore },
    historyWriter: { add: ignore, flush: async () => {} },
  };
  return { ...store, scheduled: new ScheduledEvents(store) };
}

/** All that takes a message from its delivery to its acknowledgement, apart from flow control. */
export function runnerFor(
  world: Surroundings,
  task: Task,
  { binding, policy }: Flow["readers"][0],
) {
  const store = storeFor(world, task);
  const http = {
    send({ url }, { plain, message }) {
      const name = (plain?.path ?? new URL(url).pathname).slice(1);
      const [, key] = message.headers.find(([header]) => header === "Idempotency-Key");
      return world.scheduler.write(task, () => world.shop.call(name, key, task));
    },
  };
  const context = {
    store,
    evaluator,
    sender: new Sender(store, http, evaluator),
    log: { debug: ignore, warn: ignore },
    stopDeadline: { aborted: false },
  };
  const guard = {
    binding,
    role: "events",
    consumer: { stream: binding.channelUid },
    fence: { lastSeen: policy, isClosed: false },
    lastSeen: policy,
    acquire: async () => ({ policy, credentials: new Map() }),
    withdrawalOf: ignore,
  };
  return new AttemptRunner(context, {
    guard,
    scheduler: { schedule: (_message, permit, _term, attempt) => attempt(permit) },
    decode: eventDecoder(store, binding),
    handler: new StepHandler(context, binding, new ActionHandlers(context, guard, observe, {})),
    recorder: new EventRecorder(context, guard),
    observe,
  });
}
