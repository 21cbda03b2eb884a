import { expect, test } from "vitest";
import { convertManifest } from "../../manifest/index.ts";

const SOURCES = "sources.knative.dev/v1";
const EVENTING = "eventing.knative.dev/v1";
const sink = { uri: "http://localhost:9000" };
const contentType = "application/json";

const convert = (apiVersion, kind, spec = {}, name = "p") =>
  convertManifest({ apiVersion, kind, metadata: { name }, spec }, "default");
const ping = (spec) => convert(SOURCES, "PingSource", { sink, ...spec });
const overriding = (extensions) => ({ ceOverrides: { extensions } });
const refusal = (text) => ({ errors: [{ message: expect.stringContaining(text) }] });

test.each([
  [{}, {}],
  [{ schedule: "", timezone: "", contentType: "", data: "", dataBase64: "", ceOverrides: {} }, {}],
  [overriding({ Team: "a" }), overriding({ team: "a" })],
  [{ contentType, data: "[1]" }],
  [{ contentType, dataBase64: "e3\n0=\n" }],
  [{ contentType: "text/plain", data: "{" }],
])("a PingSource with %j is accepted", (written, stored = written) => {
  expect(ping(written)).toEqual({
    kind: "valid",
    manifest: expect.objectContaining({ spec: { schedule: "* * * * *", sink, ...stored } }),
    warnings: [],
  });
});

test.each([
  [{ sink: null }, "spec.sink is required"],
  [{ sink: { ref: { kind: "PingSource", name: "a" } } }, 'not "PingSource"'],
  [{ schedule: "TZ=UTC @daily", timezone: "UTC" }, "spec.schedule names a time zone, and so"],
  [{ jsonData: "{}" }, 'spec.jsonData is a retired spelling; write "data"'],
  [{ delivery: { retry: 1 } }, "make a Channel its sink"],
  [{ data: { a: 1 } }, "spec.data must be text"],
  [{ data: "a", dataBase64: "YQ==" }, 'spec.dataBase64 cannot stand beside "data"'],
  [{ dataBase64: "YQ" }, "spec.dataBase64 must be base64"],
  [{ dataBase64: "Y=Q=" }, "spec.dataBase64 must be base64"],
  [{ contentType, data: "{" }, "spec.data must hold valid JSON"],
  [{ contentType, dataBase64: "Iv8i" }, "spec.dataBase64 must hold valid JSON"],
  [{ contentType: "json" }, "spec.contentType must be a media type"],
  [overriding({ Type: "a" }), "spec.ceOverrides.extensions.Type is no extension"],
  [overriding({ "my-team": "a" }), "letters a-z and digits"],
  [overriding({ team: "a\r\nb" }), "remove control characters"],
  [overriding({ team: "a", TEAM: "b" }), "is set twice"],
])("a PingSource with %j is refused", (spec, message) => {
  expect(ping(spec)).toMatchObject(refusal(message));
});

test("a Channel cannot take the name of a PingSource's child", () => {
  const channel = convert("messaging.knative.dev/v1", "Channel", {}, "p-kn-pingsource");
  expect(channel).toMatchObject(refusal("choose another ending"));
});

test.each([
  [SOURCES, "ApiServerSource"],
  [SOURCES, "SinkBinding"],
  [SOURCES, "GitSource"],
  [EVENTING, "EventType"],
  [EVENTING, "EventPolicy"],
])("%s %s is somebody else's kind", (apiVersion, kind) => {
  expect(convert(apiVersion, kind).kind).toBe("skipped");
});

test.each([
  [SOURCES, "pingsource", 'did you mean "PingSource"?'],
  [EVENTING, "Triger", 'did you mean "Trigger"?'],
  [EVENTING, "Sequense", 'did you mean "Sequence"?'],
  [EVENTING, "PingSource", `must be "${SOURCES}"`],
  ["sources.eventing.knative.dev/v1alpha1", "CronJobSource", 'it is now "PingSource"'],
])("%s %s is a mistake", (apiVersion, kind, message) => {
  expect(convert(apiVersion, kind)).toMatchObject(refusal(message));
});
