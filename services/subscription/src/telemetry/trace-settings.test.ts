import { expect, test } from "vitest";
import { traceSettingsOf } from "./trace-settings.ts";

const endpoint = { OTEL_EXPORTER_OTLP_ENDPOINT: "http://127.0.0.1:4318" };
const off = { kind: "off" };
const on = (protocol = "http/protobuf", hasTimeout = false) => ({
  kind: "on",
  protocol,
  hasTimeout,
});
const unusable = (why: string) => ({ kind: "unusable", why: expect.stringContaining(why) });

test.each([
  ["nothing is set", {}, off],
  ["the endpoint is empty", { OTEL_EXPORTER_OTLP_ENDPOINT: "" }, off],
  ["only a protocol is set", { OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" }, off],
  ["the SDK is disabled", { ...endpoint, OTEL_SDK_DISABLED: "TRUE" }, off],
  ["the exporter is none", { ...endpoint, OTEL_TRACES_EXPORTER: "none" }, off],
  ["an endpoint is set", endpoint, on()],
  ["only the exporter is set", { OTEL_TRACES_EXPORTER: "console, otlp" }, on()],
  ["a timeout is set", { ...endpoint, OTEL_EXPORTER_OTLP_TIMEOUT: "500" }, on(undefined, true)],
  [
    "traces have a protocol of their own",
    {
      ...endpoint,
      OTEL_EXPORTER_OTLP_PROTOCOL: "grpc",
      OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: "http/json",
    },
    on("http/json"),
  ],
  ["the exporter is another", { OTEL_TRACES_EXPORTER: "zipkin" }, unusable('"zipkin"')],
  [
    "the endpoint has no scheme",
    { OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: "localhost:4318" },
    unusable("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT is not a URL"),
  ],
])("when %s", (_name, env, settings) => {
  expect(traceSettingsOf(env)).toEqual(settings);
});
