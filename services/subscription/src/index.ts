import type { Metrics } from "@millrace/runtime/metrics";
import type { Mesh, Service } from "@millrace/store";
import { startSubscriptionActors } from "./actor/actors.ts";
import { Dispatcher, type DispatchOptions } from "./dispatch/dispatcher.ts";
import { startTelemetry } from "./telemetry/telemetry.ts";
import { startTimers } from "./timers/timers.ts";

export { decideSubscription } from "./actor/decide.ts";
export { admit } from "./dispatch/guard/fence.ts";
export type { DispatchOptions };

export async function startSubscriptionService(
  mesh: Mesh,
  { metrics, ...options }: DispatchOptions & { readonly metrics: Metrics },
): Promise<Service> {
  const telemetry = await startTelemetry(mesh, metrics);
  const { observers } = telemetry;
  const actors = startSubscriptionActors(mesh);
  const timers = startTimers(mesh, (name) => actors.owns(name));
  const parts = [actors, timers, new Dispatcher(mesh, { ...options, observers })];
  return {
    async stop() {
      await Promise.all(parts.map((part) => part.stop()));
      // Last, so that the spans of the calls that were drained go out too.
      await telemetry.stop();
    },
  };
}
