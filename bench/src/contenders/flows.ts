import { typeOf } from "../load/event.ts";
import { STEP_PATH, TRIGGER_PATH } from "../load/subscriber.ts";

export const FLOW_NAME = "bench";

export interface Flow {
  /** The kind, in the plural, of the resource that takes the events. */
  readonly entry: "channels" | "sequences" | "brokers";
  /** How many steps reply to an event before it arrives. */
  readonly replies?: number;
  manifests(subscriber: string): object[];
}

function resource(group: string, kind: string, name: string, spec: object): object {
  return { apiVersion: `${group}.knative.dev/v1`, kind, metadata: { name }, spec };
}

export function subscriptionName(index: number): string {
  return `${FLOW_NAME}-${index}`;
}

export function channel(subscriptions: number, delivery?: object): Flow {
  const channel = { apiVersion: "messaging.knative.dev/v1", kind: "Channel", name: FLOW_NAME };
  return {
    entry: "channels",
    manifests: (uri) => [
      resource("messaging", "Channel", FLOW_NAME, {}),
      ...Array.from({ length: subscriptions }, (_, index) =>
        resource("messaging", "Subscription", subscriptionName(index), {
          channel,
          subscriber: { uri },
          delivery,
        }),
      ),
    ],
  };
}

export function sequence(length: number): Flow {
  return {
    entry: "sequences",
    replies: length - 1,
    manifests(uri) {
      const replying = Array.from({ length: length - 1 }, (_, index) => ({
        uri: uri + STEP_PATH + index,
      }));
      return [resource("flows", "Sequence", FLOW_NAME, { steps: [...replying, { uri }] })];
    },
  };
}

/** Each Trigger takes one type of event. */
export function broker(triggers: number): Flow {
  return {
    entry: "brokers",
    manifests: (uri) => [
      resource("eventing", "Broker", FLOW_NAME, {}),
      ...Array.from({ length: triggers }, (_, index) =>
        resource("eventing", "Trigger", subscriptionName(index), {
          broker: FLOW_NAME,
          filter: { attributes: { type: typeOf(index) } },
          subscriber: { uri: uri + TRIGGER_PATH + index },
        }),
      ),
    ],
  };
}
