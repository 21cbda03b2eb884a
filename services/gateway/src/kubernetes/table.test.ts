import { expect, test } from "vitest";
import { tabulator } from "./table.ts";

const READY = { type: "Ready", status: "True" };
const held = (reason) => ({ type: "Delivering", status: "False", reason, message: "why" });

function rowOf(kind, spec, status) {
  const metadata = { name: "a", creationTimestamp: "2020-01-01T00:00:00Z" };
  const tabulate = tabulator("application/json;as=Table;v=v1;g=meta.k8s.io");
  const { columnDefinitions, rows } = tabulate([{ kind, metadata, spec, status }], "1");
  return Object.fromEntries(columnDefinitions.map(({ name }, at) => [name, rows[0].cells[at]]));
}

test.for([
  [[READY, { type: "Delivering", status: "True" }], "", ""],
  [[READY, held("Paused")], "Paused", "why"],
  [[{ ...READY, status: "False", reason: "Gone", message: "m" }, held("Failing")], "Gone", "m"],
])("the reason is Ready's, or else Delivering's: %#", ([conditions, Reason, Message]) => {
  expect(rowOf("Subscription", {}, { conditions })).toMatchObject({ Reason, Message });
});

test("Triggers and PingSources have Knative's columns", () => {
  const status = { conditions: [READY], subscriberUri: "http://to", sinkUri: "http://sink" };
  const common = { Name: "a", Age: expect.any(String), Ready: "True", Reason: "", Message: "" };

  expect(rowOf("Trigger", { broker: "b" }, status)).toEqual({
    ...common,
    Broker: "b",
    Subscriber_URI: "http://to",
  });
  expect(rowOf("PingSource", { schedule: "@daily" }, status)).toEqual({
    ...common,
    Sink: "http://sink",
    Schedule: "@daily",
  });
});
