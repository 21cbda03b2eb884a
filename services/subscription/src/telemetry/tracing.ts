import { type Log, messageOf } from "@millrace/runtime";
import type { Service } from "@millrace/store";
import { DiagLogLevel, diag } from "@opentelemetry/api";
import { setGlobalErrorHandler } from "@opentelemetry/core";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import {
  defaultResource,
  detectResources,
  envDetector,
  resourceFromAttributes,
} from "@opentelemetry/resources";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import type { Observer } from "../dispatch/observe/observer.ts";
import { PositionIds, traceAttempts } from "./spans.ts";
import type { TraceSettings } from "./trace-settings.ts";

export interface Tracing extends Service {
  readonly observer: Observer;
}

/** An export cannot be cancelled, so this is also how long a dead collector can delay shutdown. */
const EXPORT_TIMEOUT_MS = 3_000;
const QUIET_MS = 60_000;

export function startTracing(settings: TraceSettings & { kind: "on" }, log: Log): Tracing {
  const warn = (message: string): void => log.warn(`traces: ${message}`);
  const ignore = (): void => undefined;
  diag.setLogger(
    { error: warn, warn, info: ignore, debug: ignore, verbose: ignore },
    { logLevel: DiagLogLevel.WARN, suppressOverrideMessage: true },
  );
  const onFailure = atMostOnceAMinute((error) => warn(`spans are being lost: ${messageOf(error)}`));
  setGlobalErrorHandler(onFailure);

  const Exporter = settings.protocol === "http/json" ? JsonExporter : ProtobufExporter;
  const exporter = new Exporter(settings.hasTimeout ? {} : { timeoutMillis: EXPORT_TIMEOUT_MS });
  const ids = new PositionIds();
  const provider = new BasicTracerProvider({
    idGenerator: ids,
    spanProcessors: [new BatchSpanProcessor(exporter)],
    resource: defaultResource()
      .merge(resourceFromAttributes({ "service.name": "millrace" }))
      .merge(detectResources({ detectors: [envDetector] })),
  });
  return {
    observer: traceAttempts(provider.getTracer("millrace"), ids),
    stop: () => provider.shutdown().catch(onFailure),
  };
}

/** A collector that is down fails every batch, which must not fill the log. */
function atMostOnceAMinute(report: (error: unknown) => void): (error: unknown) => void {
  let quietUntilMs = 0;
  return (error) => {
    if (performance.now() < quietUntilMs) return;
    quietUntilMs = performance.now() + QUIET_MS;
    report(error);
  };
}
