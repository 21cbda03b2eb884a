const MESSAGING = "messaging.knative.dev/v1";
const FLOWS = "flows.knative.dev/v1";

export const API_VERSIONS = {
  Channel: MESSAGING,
  Subscription: MESSAGING,
  Broker: "eventing.knative.dev/v1",
  Trigger: "eventing.knative.dev/v1",
  Sequence: FLOWS,
  Parallel: FLOWS,
  PingSource: "sources.knative.dev/v1",
  WebhookSource: "millrace.dev/v1",
  EventTransform: "eventing.knative.dev/v1alpha1",
  Endpoint: "millrace.dev/v1",
};

export type Kind = keyof typeof API_VERSIONS;

function manifest(kind: Kind, name: string, spec: object) {
  return { apiVersion: API_VERSIONS[kind], kind, metadata: { name }, spec };
}

export type Manifest = ReturnType<typeof manifest>;

/** A Destination for one of a test's services. */
export const at = ({ url }: { url: string }) => ({ uri: url });

export const ref = (kind: Kind, name: string) => ({
  ref: { apiVersion: API_VERSIONS[kind], kind, name },
});

export const channel = (name: string, spec = {}) => manifest("Channel", name, spec);

export const subscription = (name: string, channelName: string, subscriber: object, more = {}) =>
  manifest("Subscription", name, { channel: ref("Channel", channelName).ref, subscriber, ...more });

export const broker = (name: string, spec = {}) => manifest("Broker", name, spec);

export const trigger = (name: string, brokerName: string, subscriber: object, more = {}) =>
  manifest("Trigger", name, { broker: brokerName, subscriber, ...more });

export const ofType = (type: string) => ({ filter: { attributes: { type } } });

export const sequence = (name: string, steps: object[], more = {}) =>
  manifest("Sequence", name, { steps, ...more });

export const parallel = (name: string, branches: object[], more = {}) =>
  manifest("Parallel", name, { branches, ...more });

export const pingSource = (name: string, sink: object, more = {}) =>
  manifest("PingSource", name, { schedule: "* * * * * *", sink, ...more });

export const webhookSource = (name: string, sink: object, more = {}) =>
  manifest("WebhookSource", name, { provider: "none", sink, ...more });

export const eventTransform = (name: string, expression: string, more = {}) =>
  manifest("EventTransform", name, { jsonata: { expression }, ...more });

export const endpoint = (name: string, { url }: { url: string | { secret: string } }, more = {}) =>
  manifest("Endpoint", name, { url, ...more });
