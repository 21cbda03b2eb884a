import { setTimeout as sleep } from "node:timers/promises";
import { channel } from "../contenders/flows.ts";
import { type Mesh, relayThrough } from "../contenders/millrace.ts";
import { awaitDrained, type Relay } from "../contenders/relay.ts";
import type { Scope } from "../contenders/scope.ts";
import { peakMb } from "../contenders/usage.ts";
import type { EventShape } from "../load/event.ts";
import { LoadRun } from "../load/load-run.ts";
import { PROBE_SHAPE, probeDuring } from "../load/probe.ts";
import { Subscriber, type SubscriberBehaviour } from "../load/subscriber.ts";
import { type Context, LOSS_TIMEOUT_MS } from "../measure/comparison.ts";
import { spreadOf } from "../measure/statistics.ts";
import { type Figure, type Findings, figureOf, type Target } from "../report/results.ts";
import { showProgress } from "../report/terminal.ts";
import { forEachBuild } from "./each-build.ts";

const LARGE: EventShape = { bytes: 1_000_000, types: 1 };
const FAN_OUT = { subscriptions: 20, events: 100, failEvery: 10 };
const ORDERED_EVENTS = 600;
/** By default that makes 15 s, which is longer than JetStream's ack wait. */
const HELD_TURNS = 5;
const DRAIN = { timeoutMs: 300_000, pollMs: 250 };
const OTHER_CHANNEL = "other";
const NONE: Target = { is: "at most", bound: 0 };

export async function largeFanOut(context: Context): Promise<Findings> {
  const figures = await forEachBuild(context, drainToMany);
  const notes = ["The policy is `retry: 1`, and a tenth of the calls fail once."];
  return { series: [], figures, notes };
}

export async function largeOrdered(context: Context): Promise<Findings> {
  const seconds = context.settings.seconds * HELD_TURNS;
  const figures = await forEachBuild(context, (mesh, scope) => holdInOrder(mesh, scope, seconds));
  const notes = [`The first event fails until ${seconds} s after the last was accepted.`];
  return { series: [], figures, notes };
}

function figure(name: string, value: number, target?: Target): Figure {
  return figureOf(name, spreadOf([value]), target);
}

function disconnects({ log }: Mesh): Figure {
  return figure("disconnects from NATS", log().match(/lost NATS/g)?.length ?? 0, NONE);
}

async function startSubscriber(
  scope: Scope,
  shape: EventShape,
  behaviour?: SubscriberBehaviour,
): Promise<Subscriber> {
  const subscriber = await Subscriber.start(shape, behaviour);
  scope.onEnd(() => subscriber.close());
  return subscriber;
}

/** Has the relay accept `count` large events, none of which may arrive, and then runs `rest`. */
function withBacklog<T>(
  { address }: Relay,
  subscriber: Subscriber,
  count: number,
  rest: (run: LoadRun) => Promise<T>,
): Promise<T> {
  const loadTarget = {
    address,
    subscriber,
    shape: LARGE,
    window: count,
    timeoutMs: LOSS_TIMEOUT_MS,
  };
  return LoadRun.run(loadTarget, async (run) => {
    showProgress("filling");
    run.wantsMore = () => run.counter.sent < count;
    run.send();
    await run.accepted(count);
    if (run.counter.arrived > 0) throw new Error("events were delivered that should wait");
    run.closeSender();
    return rest(run);
  });
}

async function drainToMany(mesh: Mesh, scope: Scope): Promise<Figure[]> {
  const { subscriptions, events, failEvery } = FAN_OUT;
  const subscriber = await startSubscriber(scope, LARGE, { subscriptions, failEvery });
  const flow = channel(subscriptions, { retry: 1 });
  const relay = await relayThrough(scope, mesh, subscriber.url, { flow });
  const other = await startSubscriber(scope, PROBE_SHAPE);
  await mesh.apply(channel(1, undefined, OTHER_CHANNEL).manifests(other.url));
  await relay.setPaused?.(true);

  return withBacklog(relay, subscriber, events, async (run) => {
    const filledMb = peakMb(mesh.pids);
    showProgress("draining");
    const startMs = performance.now();
    const resumed = Promise.resolve(relay.setPaused?.(false));
    const drained = resumed.then(() => awaitDrained(relay, DRAIN.timeoutMs, DRAIN.pollMs));
    const probed = await probeDuring(
      new URL(`/channels/default/${OTHER_CHANNEL}`, mesh.url),
      drained,
    );
    const deadLetters = await drained;
    const seconds = (performance.now() - startMs) / 1000;
    // A dead letter is a finding here, and its event never arrives.
    if (deadLetters === 0) await run.allArrived();

    return [
      figure("seconds to drain", seconds),
      figure("Millrace, peak MB before the drain", filledMb),
      figure("Millrace, peak MB", peakMb(mesh.pids), { is: "under", bound: 400 }),
      figure("NATS, peak MB", peakMb(mesh.natsPids)),
      disconnects(mesh),
      figure("dead letters", deadLetters, NONE),
      figure("another channel, events sent", probed.sent),
      figure("another channel, events refused", probed.refused, NONE),
      figure("another channel, ms for the slowest answer", probed.slowestMs),
    ];
  });
}

async function holdInOrder(mesh: Mesh, scope: Scope, seconds: number): Promise<Figure[]> {
  const subscriber = await startSubscriber(scope, LARGE);
  // Events with no `partitionkey` all share one.
  const flow = channel(1, { ordered: true, retry: 10_000, backoffMax: "1s" });
  const relay = await relayThrough(scope, mesh, subscriber.url, { flow });
  subscriber.isDown = true;

  return withBacklog(relay, subscriber, ORDERED_EVENTS, async (run) => {
    showProgress("waiting");
    await sleep(seconds * 1000);
    const waitingMb = peakMb(mesh.pids);

    showProgress("draining");
    const startMs = performance.now();
    subscriber.isDown = false;
    await run.allArrived();
    return [
      figure("seconds to drain", (performance.now() - startMs) / 1000),
      figure("Millrace, peak MB before the drain", waitingMb),
      figure("Millrace, peak MB", peakMb(mesh.pids), { is: "under", bound: 250 }),
      figure("NATS, peak MB", peakMb(mesh.natsPids)),
      disconnects(mesh),
    ];
  });
}
