import { type Binding, hasRouter, type Obstacle } from "@millrace/model";
import { ConsumerLoop } from "@millrace/store";
import type { HealthReporter } from "./observe/health-reporter.ts";
import { combine } from "./observe/observer.ts";
import { AttemptRunner } from "./attempt-runner.ts";
import type { DispatchContext } from "./context.ts";
import { eventDecoder, letterDecoder } from "./decode.ts";
import { DeliveryGuard } from "./guard/delivery-guard.ts";
import type { Fence } from "./guard/fence.ts";
import { ActionHandlers } from "./handlers/action-handlers.ts";
import { Router } from "./handlers/router.ts";
import { SinkHandler } from "./handlers/sink.ts";
import { StepHandler } from "./handlers/step.ts";
import { EventRecorder } from "./recording/event-recorder.ts";
import { SinkRecorder } from "./recording/sink-recorder.ts";
import { EventScheduler } from "./scheduling/event-scheduler.ts";
import { partitionOf } from "./scheduling/keyed-queue.ts";
import { RoutingBatcher } from "./scheduling/routing-batcher.ts";
import { sinkScheduler } from "./scheduling/sink-scheduler.ts";

/** One JetStream consumer, as this replica works through it. */
export interface OpenConsumer {
  readonly loop: ConsumerLoop;
  readonly guard: DeliveryGuard;
}

export interface EventConsumer extends OpenConsumer {
  readonly scheduler: EventScheduler;
  /** What its handler is waiting for, if a user must fix that. */
  obstacle(): Obstacle | undefined;
}

/** Puts together the stages for a channel's events. A Broker routes them, and all else is a step. */
export function openEventConsumer(
  context: DispatchContext,
  binding: Binding,
  fence: Fence,
  health: HealthReporter,
): EventConsumer {
  const { store } = context;
  const guard = new DeliveryGuard(context, binding, fence, "events");
  const decode = eventDecoder(store, binding);
  const router = hasRouter(binding.subscription)
    ? new Router(context, binding, fence, new RoutingBatcher(() => loop.pull()))
    : undefined;
  const scheduler = new EventScheduler(context, guard, (message, content) => {
    const decoded = decode(message, content);
    return router ? router.queueKeyOf(decoded) : partitionOf(decoded.event);
  });

  // A router calls no subscriber, so its attempts say nothing of one's health.
  const observe = router ? context.observe : combine([context.observe, health.observe]);
  const handler =
    router ??
    new StepHandler(
      context,
      binding,
      new ActionHandlers(context, guard, observe, health.openCalls),
    );

  const runner = new AttemptRunner(context, {
    guard,
    scheduler,
    decode,
    handler,
    recorder: new EventRecorder(context, guard),
    observe,
  });
  const loop: ConsumerLoop = new ConsumerLoop(context, guard.consumer, runner, (sequence, bytes) =>
    store.retention.noteFinished(binding.channelUid, sequence, bytes),
  );
  return { loop, guard, scheduler, obstacle: () => router?.obstacle };
}

/** Puts together the stages that take a Subscription's dead letters to its sink. */
export function openSinkConsumer(
  context: DispatchContext,
  binding: Binding,
  fence: Fence,
): OpenConsumer {
  const guard = new DeliveryGuard(context, binding, fence, "sink");
  const runner = new AttemptRunner(context, {
    guard,
    scheduler: sinkScheduler(guard),
    decode: letterDecoder(context.store, binding),
    handler: new SinkHandler(context, binding),
    recorder: new SinkRecorder(context, binding),
    observe: context.observe,
  });
  return { loop: new ConsumerLoop(context, guard.consumer, runner), guard };
}
