import type { Metrics } from "@millrace/runtime/metrics";
import type { Mesh, Service } from "@millrace/store";
import type { Observer } from "../dispatch/observe/observer.ts";
import { measureDeliveries } from "./metrics.ts";
import { traceSettingsOf } from "./trace-settings.ts";

export interface Telemetry extends Service {
  readonly observers: readonly Observer[];
}

export async function startTelemetry({ store, log }: Mesh, metrics: Metrics): Promise<Telemetry> {
  const measure = measureDeliveries(metrics, store);
  const settings = traceSettingsOf(process.env);
  // `OTEL_` variables are often set for a whole machine, so a bad one must not stop deliveries.
  if (settings.kind === "unusable") log.error(`traces are off: ${settings.why}`);
  if (settings.kind !== "on") return { observers: [measure], stop: () => Promise.resolve() };

  const tracing = (await import("./tracing.ts")).startTracing(settings, log);
  return { observers: [measure, tracing.observer], stop: () => tracing.stop() };
}
