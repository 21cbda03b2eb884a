import {
  type AnyChannel,
  type Binding,
  type ChannelMessage,
  nameOf,
  type Policy,
  type Resource,
  type Revision,
  retire,
} from "@millrace/model";
import type { ChannelView } from "./view.ts";

export const NOW = "2030-01-01T00:00:00Z";

const MESSAGING = "messaging.knative.dev/v1";
export const EVENTING = "eventing.knative.dev/v1";

/** Every fixture's uid is its name, so that effects are easy to read. */
export const metadataOf = (name: string) => ({
  name,
  namespace: "default",
  uid: name,
  generation: 1,
  creationTimestamp: NOW,
});

export const CHANNEL: Resource<"Channel"> = {
  apiVersion: MESSAGING,
  kind: "Channel",
  metadata: metadataOf("orders"),
  spec: {},
};

export const BROKER: Resource<"Broker"> = {
  apiVersion: EVENTING,
  kind: "Broker",
  metadata: metadataOf("hub"),
  spec: {},
};

export const subscription = (name: string): Resource<"Subscription"> => ({
  apiVersion: MESSAGING,
  kind: "Subscription",
  metadata: metadataOf(name),
  spec: {
    channel: { apiVersion: MESSAGING, kind: "Channel", name: "orders" },
    subscriber: { uri: "http://127.0.0.1/" },
  },
});

export const deleting = <R extends Resource>(resource: R, force = false): R =>
  retire(resource, NOW, force);

export const revision = (number: number, uid = "a"): Revision => ({ uid, generation: 1, number });

export const policy = (number: number, uid = "a"): Policy => ({
  revision: revision(number, uid),
  action: {
    kind: "route",
    subscriber: { kind: "http", url: "http://127.0.0.1/" },
    timeoutMs: 1_000,
    format: "binary",
    retry: 0,
    backoffPolicy: "linear",
    backoffDelayMs: 0,
    backoffMaxMs: 0,
    retryAfterMaxMs: 0,
  },
});

export const binding = (number: number, uid = "a"): Binding => ({
  revision: revision(number, uid),
  subscription: nameOf(subscription(uid)),
  channel: nameOf(CHANNEL),
  channelUid: "orders",
});

export const attachMessage = (offered: Policy, channelUid = "orders"): ChannelMessage => ({
  kind: "attach",
  channelUid,
  policy: offered,
});

/** The part of a view in which one Subscription has a consumer and a binding at this revision. */
export const attachedAt = (number: number, uid = "a"): Partial<ChannelView> => ({
  consumers: new Map([[uid, revision(number, uid)]]),
  bindings: new Map([[uid, binding(number, uid)]]),
});

/** An open Channel with no Subscriptions and no stored status, unless `given` says otherwise. */
export const view = (given: Partial<ChannelView>, channel: AnyChannel = CHANNEL): ChannelView => ({
  channel,
  record: undefined,
  subscriptions: [],
  sink: undefined,
  bindings: new Map(),
  routerBinding: undefined,
  isDeleted: () => false,
  stream: "open",
  hasRouter: false,
  isRetentionOutdated: false,
  consumers: new Map(),
  ...given,
});
