import { type Binding, nameOf, type Resource } from "@millrace/model";
import { expect, test } from "vitest";
import { BROKER, CHANNEL, EVENTING, metadataOf, revision, view } from "./channel.fixtures.ts";
import { routerEffects } from "./router.ts";
import type { ChannelView } from "./view.ts";

const SINK = { kind: "http", url: "http://127.0.0.1/sink" } as const;

const trigger = (ordered: boolean): Resource<"Trigger"> => ({
  apiVersion: EVENTING,
  kind: "Trigger",
  metadata: metadataOf("paid"),
  spec: { broker: "hub", subscriber: { uri: "http://127.0.0.1/" }, delivery: { ordered } },
});

/** The binding that the Broker's first turn stores. */
const FIRST = (routerEffects(view({}, BROKER)).at(-1) as { binding: Binding }).binding;
const RUNNING = { hasRouter: true, routerBinding: FIRST };

const raisedTo = (number: number, action: object, previous?: Binding) => ({
  kind: "raiseBinding",
  binding: { revision: revision(number, "hub"), channelUid: "hub", policy: { action } },
  previous,
});

test.each<{ name: string; given: Partial<ChannelView>; want: object[] }>([
  { name: "a Channel has no router", given: { channel: CHANNEL }, want: [] },
  {
    name: "a new Broker gets a consumer, and a binding that routes into the Broker",
    given: {},
    want: [
      { kind: "createConsumer", uid: "hub" },
      raisedTo(1, { subscriber: { kind: "mesh", to: nameOf(BROKER) } }),
    ],
  },
  { name: "a router that is up to date is left alone", given: RUNNING, want: [] },
  {
    name: "a consumer that NATS lost is restored under the same binding",
    given: { ...RUNNING, hasRouter: false },
    want: [{ kind: "restoreConsumer", uid: "hub" }],
  },
  {
    name: "an unordered Trigger changes nothing",
    given: { ...RUNNING, subscriptions: [trigger(false)] },
    want: [],
  },
  {
    name: "one ordered Trigger makes the router ordered",
    given: { ...RUNNING, subscriptions: [trigger(false), trigger(true)] },
    want: [raisedTo(2, { ordered: true }, FIRST)],
  },
  {
    name: "the Broker's sink becomes the router's",
    given: { ...RUNNING, sink: { target: SINK } },
    want: [raisedTo(2, { deadLetterSink: SINK }, FIRST)],
  },
  {
    name: "a sink that does not resolve does not stop the routing",
    given: { ...RUNNING, sink: { problem: "no such sink" } },
    want: [],
  },
])("$name", ({ given, want }) => {
  expect(routerEffects(view(given, BROKER))).toMatchObject(want);
});
