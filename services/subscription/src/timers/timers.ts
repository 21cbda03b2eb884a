import { setTimeout as sleep } from "node:timers/promises";
import { displayName, nameOf, type ResourceName, schedulingSteps } from "@millrace/model";
import { messageOf, RepeatedWarning } from "@millrace/runtime";
import type { Mesh, Service } from "@millrace/store";
import { StepTimer } from "./step-timer.ts";

/** A timer learns of new events by looking, so this is how late a very short wait can end. */
const LOOK_MS = 250;
/** Events that are due close together share their reads and writes. */
const GATHER_MS = 40;
const AFTER_FAILURE_MS = 1_000;

/** Runs a timer for each step that waits, on the replica that runs the step's actor. */
export function startTimers(
  { store, log }: Mesh,
  owns: (name: ResourceName<"Subscription">) => boolean,
): Service {
  const running = new Map<string, Promise<void>>();
  const stopping = new AbortController();
  const { signal } = stopping;
  const warning = new RepeatedWarning(log);

  async function run(channelUid: string): Promise<void> {
    const timer = new StepTimer(store, channelUid);
    for (;;) {
      const step = schedulingSteps(store.resources).get(channelUid);
      if (signal.aborted || step === undefined || !owns(nameOf(step.subscription))) return;
      let waitMs = AFTER_FAILURE_MS;
      try {
        const dueInMs = store.holds.isHeld ? LOOK_MS : await timer.turn();
        waitMs = dueInMs === 0 ? 0 : Math.min(Math.max(dueInMs, GATHER_MS), LOOK_MS);
      } catch (error) {
        timer.forget();
        const name = displayName(nameOf(step.subscription));
        if (store.connected) warning.warn(`${name}: scheduled events wait: ${messageOf(error)}`);
      }
      await sleep(waitMs, undefined, { signal }).catch(() => undefined);
    }
  }

  const looking = setInterval(() => {
    for (const [channelUid, { subscription }] of schedulingSteps(store.resources)) {
      if (running.has(channelUid) || !owns(nameOf(subscription))) continue;
      running.set(
        channelUid,
        run(channelUid).finally(() => running.delete(channelUid)),
      );
    }
  }, LOOK_MS);

  return {
    async stop() {
      clearInterval(looking);
      stopping.abort();
      await Promise.all(running.values());
    },
  };
}
