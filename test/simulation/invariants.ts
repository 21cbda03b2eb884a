import assert from "node:assert/strict";
import {
  channelOf,
  childrenOf,
  isOlder,
  isReady,
  mergeLayers,
  nameOf,
  type Resource,
  readinessOf,
  resolveSubscription,
  stageLayers,
  stagesOf,
} from "@millrace/model";
import type { World } from "./world.ts";

const showsReady = (world: World, resource: Resource) =>
  readinessOf(resource, world.ledger).status === "True";

/** Throws if anything shows Ready before it is true. */
export function assertReadyIsTrue(world: World) {
  const { ledger } = world;
  for (const channel of ledger.list("Channel").filter((each) => showsReady(world, each))) {
    assert(world.streams.get(channel.metadata.uid)?.open, "a Ready Channel cannot receive");
  }
  for (const subscription of ledger.list("Subscription")) {
    if (showsReady(world, subscription)) assertInEffect(world, subscription);
  }
  for (const flow of ledger.list("Sequence").filter((each) => showsReady(world, each))) {
    for (const stage of stagesOf(flow)) {
      const child = ledger.get({ kind: "Subscription", name: stage.subscription });
      assert(
        child && isReady(ledger.recordOf(child)?.status),
        "a Ready flow has a step that is not",
      );
      assert.deepEqual(child.spec.subscriber, stage.subscriber, "a Ready flow has an old step");
      assert.deepEqual(
        child.spec.delivery,
        mergeLayers(stageLayers(flow, stage)),
        "a Ready flow has an old policy",
      );
    }
  }
}

/**
 * Asserts that an event accepted now is kept for the Subscription, and handled under its policy.
 */
function assertInEffect(world: World, subscription: Resource<"Subscription">) {
  const { uid } = subscription.metadata;
  const channelUid = world.ledger.get(channelOf(subscription)).metadata.uid;
  const stream = world.streams.get(channelUid);
  // A stream is gone before its Channel is, and accepts nothing by then.
  if (stream === undefined) return;
  assert(stream.consumers.has(uid), "a Ready Subscription has no consumer");

  const { revision } = world.ledger.recordOf(subscription);
  const binding = world.bindings.get(`${channelUid}.${uid}`);
  assert(
    !isOlder(binding?.revision, revision),
    "a Subscription is Ready before its floor is raised",
  );

  const wanted = resolveSubscription(subscription, world.ledger).action;
  for (const replica of world.dispatchers.keys()) {
    const action = world.activePolicy(replica, channelUid, uid)?.action;
    assert.deepEqual(action ?? wanted, wanted, "a Ready Subscription delivers under an old policy");
  }
}

/** Throws unless everything is Ready, and every replica would deliver for every Subscription. */
export function assertAllDelivering(world: World) {
  for (const flow of world.ledger.list("Sequence")) {
    const children = childrenOf(world.ledger, nameOf(flow));
    assert.equal(children.length, stagesOf(flow).length * 2, "a former step was left behind");
  }
  for (const actor of world.actors) {
    assert(showsReady(world, world.ledger.get(actor)), `${actor.name} never became Ready`);
  }
  for (const subscription of world.ledger.list("Subscription")) {
    const channelUid = world.ledger.get(channelOf(subscription)).metadata.uid;
    for (const replica of world.dispatchers.keys()) {
      const activePolicy = world.activePolicy(replica, channelUid, subscription.metadata.uid);
      assert(activePolicy, `${subscription.metadata.name} is Ready, but its policy stays lost`);
    }
  }
}
