import {
  channelOf,
  nameOf,
  resolveSubscription,
  revise,
  sameName,
  STEP_ANNOTATION,
  streamIdOf,
} from "@millrace/model";
import { broker, sequence } from "../../harness/manifests.ts";
import { NOW, World } from "../world.ts";

export const DELAY_MS = 500;
export const TIMEOUT_MS = 6_000;
export const ORDER = { order: 7, items: ["a", "b", "c", "d"] };

export type Flow = ReturnType<typeof flowOf>;

// Every expression is a plain path, so that none needs the engine's process.
const call = (name: string, path = name) => ({
  name,
  uri: "http://shop.invalid",
  request: { path: `/${path}`, json: { order: "{% data.order %}" } },
});
const undo = { request: { path: "/undo/{% $result.id %}" } };

function manifestsOf(onFailure: string, onTimeout: string) {
  const awaited = { broker: "office", type: "approved", key: "data.order" };
  const steps = [
    { ...call("reserve", "reserve-{% $item %}"), forEach: "data.items", concurrency: 2, undo },
    { name: "checks", parallel: ["fraud", "quote"].map((name) => ({ ...call(name), undo })) },
    { name: "pause", delay: `${DELAY_MS}ms` },
    {
      name: "approval",
      waitFor: { ...awaited, timeout: `${TIMEOUT_MS}ms`, onTimeout },
      result: "approval",
    },
    { ...call("charge"), undo },
    call("ship"),
  ];
  // A step waits out its first retry in one delivery, and stores the event again for its second.
  const delivery = { retry: 2, backoffPolicy: "exponential", backoffDelay: "600ms" };
  const reply = { uri: "http://shop.invalid/done" };
  return [broker("office"), sequence("f", steps, { onFailure, delivery, reply })];
}

/** The resources and policies of an order flow, as the real actors make them. */
export function flowOf(onFailure: "undo" | "hold", onTimeout: "fail" | "continue") {
  const world = new World();
  for (const each of manifestsOf(onFailure, onTimeout)) {
    const manifest = { ...each, metadata: { ...each.metadata, namespace: "default" } };
    world.ledger.write(revise(undefined, manifest, { uid: world.newUid(), now: NOW }), undefined);
  }
  for (let round = 0; round < 12; round++) {
    const mail = world.sent.splice(0);
    for (const { message } of mail) if (message.kind === "serve") world.serve(0, message.binding);
    for (const actor of world.actors) {
      Array.from(
        world.turn(
          actor,
          mail.filter(({ to }) => to !== "dispatchers" && sameName(to, actor)),
        ),
      );
    }
  }

  const catalog = Object.defineProperties(world.ledger, {
    edition: { value: {} },
    runSecret: { value: "secret" },
    upgradedAtMs: { value: 0 },
    restoredAtMs: { value: 0 },
    sync: { value: async () => {} },
    settings: { value: { ...world.ledger.settings, historyMs: 0 } },
  });
  const readers = [...catalog.list("Subscription"), ...catalog.list("Trigger")].map((resource) => {
    const { uid, annotations } = resource.metadata;
    const channelUid = streamIdOf(catalog.get(channelOf(resource)));
    const revision = { uid, generation: 1, number: 1 };
    // The handshake's world has no Brokers, so the Trigger's policy is made here.
    const policy =
      resource.kind === "Trigger"
        ? { revision, action: resolveSubscription(resource, catalog).action }
        : world.activePolicy(0, channelUid, uid)!;
    const name = resource.kind === "Trigger" ? "listener" : annotations[STEP_ANNOTATION];
    return { name, policy, binding: { subscription: nameOf(resource), revision, channelUid } };
  });
  return {
    catalog,
    readers,
    reader: (name: string) => readers.find((each) => each.name === name)!,
  };
}
