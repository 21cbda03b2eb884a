import { NO_LIMITS } from "@millrace/events";
import type { Provider } from "@millrace/model";
import { expect, test } from "vitest";
import { schemeOf } from "../providers/table.ts";
import { dataOf } from "./data.ts";
import { deliveryOf, eventOf, safeEventOf } from "./delivery.ts";

const FORM = "application/x-www-form-urlencoded";
const JSON_TYPE = "application/json";
const DEFAULT = "dev.millrace.webhook";
const RECEIPT = { source: "/webhooks/a/b", time: "2030-01-01T00:00:00Z", newId: () => "random" };

function read(provider: Provider, headers: Record<string, string>, body: string, type = FORM) {
  return deliveryOf(schemeOf({ provider }), { headers }, dataOf(Buffer.from(body), type));
}

test.for<[Provider, Record<string, string>, string, id: string, type: string]>([
  ["github", { "x-github-delivery": "d", "x-github-event": "push" }, "{}", "d", "com.github.push"],
  [
    "github",
    { "x-github-event": "issues" },
    'payload={"action":"opened"}',
    "random",
    "com.github.issues.opened",
  ],
  ["github", {}, '{"action":"opened"}', "random", DEFAULT],
  ["gitlab", { "idempotency-key": "k" }, '{"object_kind":"note"}', "k", "com.gitlab.note"],
  ["stripe", {}, '{"id":"evt_1","type":"invoice.paid"}', "evt_1", "com.stripe.invoice.paid"],
  ["stripe", {}, '{"id":9007199254740993,"type":{}}', "9007199254740993", DEFAULT],
  [
    "stripe",
    {},
    '{"id":1, "data":{"id":2}, "id" : 9007199254740995 }',
    "9007199254740995",
    DEFAULT,
  ],
  ["slack", {}, '{"event_id":7,"event":{"type":8}}', "7", "com.slack.8"],
  ["stripe", {}, "[]", "random", DEFAULT],
  [
    "slack",
    {},
    '{"type":"event_callback","event_id":"E","event":{"type":"message"}}',
    "E",
    "com.slack.message",
  ],
  ["slack", {}, "command=%2Fweather&trigger_id=T", "T", "com.slack./weather"],
  ["slack", {}, 'payload={"type":"shortcut","trigger_id":"T"}', "T", "com.slack.shortcut"],
  [
    "shopify",
    { "x-shopify-webhook-id": "w", "x-shopify-topic": "orders/paid" },
    "{}",
    "w",
    "com.shopify.orders.paid",
  ],
  ["standard", { "webhook-signature": "s", "webhook-id": "m" }, '{"type":"a.b"}', "m", "a.b"],
  [
    "standard",
    { "svix-signature": "s", "svix-id": "m", "webhook-id": "unsigned" },
    "{}",
    "m",
    DEFAULT,
  ],
  ["token", { "idempotency-key": "k" }, '{"type":"a.b"}', "k", DEFAULT],
  ["none", { "idempotency-key": "" }, "", "random", DEFAULT],
])("the id and type of %s with %o and %s", ([provider, headers, body, id, type]) => {
  const { attributes } = eventOf(read(provider, headers, body), RECEIPT);
  expect([attributes.get("id"), attributes.get("type")]).toEqual([id, type]);
});

test.for<[body: string, given: string | undefined, data: string | undefined, type?: string]>([
  [' {"n": 9007199254740993}\n', JSON_TYPE, ' {"n": 9007199254740993}\n', JSON_TYPE],
  ['{"a": "b=c&d"}', FORM, '{"a": "b=c&d"}', JSON_TYPE],
  ['{"a": 1}', undefined, '{"a": 1}', JSON_TYPE],
  ['{"a": 1}', "text/plain", '{"a": 1}', "text/plain"],
  ["a=1", undefined, "a=1"],
  [
    "a=1&b=x+%C3%A9&a=2&c&d=5%&e==",
    `${FORM}; charset=utf-8`,
    '{"a":["1","2"],"b":"x é","c":"","d":"5%","e":"="}',
    JSON_TYPE,
  ],
  ["__proto__=1", FORM, '{"__proto__":"1"}', JSON_TYPE],
  ["payload=%7B%22n%22%3A+1.0%7D", FORM, '{"n": 1.0}', JSON_TYPE],
  ["payload=5", FORM, '{"payload":"5"}', JSON_TYPE],
  ["name=Zo%EB", FORM, "name=Zo%EB", FORM],
  ["", JSON_TYPE, undefined],
])("the data of %j as %s", ([body, given, data, type]) => {
  const { bytes, contentType } = dataOf(Buffer.from(body), given);
  expect([bytes?.toString(), contentType]).toEqual([data, type]);
});

test("only Slack's check of the address has a challenge", () => {
  const body = '{"type":"url_verification","challenge":"c"}';
  expect(read("slack", {}, body).challenge).toBe("c");
  expect(read("standard", {}, body).challenge).toBeUndefined();
  expect(read("slack", {}, '{"challenge":"c"}').challenge).toBeUndefined();
});

test.for<[object, string, object]>([
  [{ id: "e", type: "a\nb" }, JSON_TYPE, { id: "e", type: DEFAULT, datacontenttype: JSON_TYPE }],
  [{ id: "e".repeat(2_000), type: "a" }, "json", { id: "random", type: "com.stripe.a" }],
])("a safe event keeps the attributes that are valid and fit (%#)", ([body, type, expected]) => {
  const delivery = read("stripe", {}, JSON.stringify(body), type);
  const { attributes } = safeEventOf(delivery, RECEIPT, { ...NO_LIMITS, attributeBytes: 1_000 });
  const { source, time } = RECEIPT;
  expect(Object.fromEntries(attributes)).toEqual({ specversion: "1.0", source, time, ...expected });
});
