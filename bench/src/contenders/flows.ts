import { typeOf, WEBHOOK_SECRET } from "../load/event.ts";
import { STEP_PATH, SUBSCRIPTION_PATH, TRIGGER_PATH } from "../load/subscriber.ts";

export const FLOW_NAME = "bench";
/** The subscriber of a mesh that is measured without deliveries. */
export const NEVER_CALLED = "http://127.0.0.1:9";

export interface Flow {
  /** The kind, in the plural, of the resource that takes the events. */
  readonly entry: "channels" | "sequences" | "brokers" | "webhooksources";
  /** The files of `--secrets`, by name. */
  readonly secrets?: Readonly<Record<string, string>>;
  /** How many steps reply to an event before it arrives. */
  readonly replies?: number;
  /** How many Subscriptions must each deliver an event before it arrives. */
  readonly subscriptions?: number;
  manifests(subscriber: string): object[];
}

function resource(group: string, kind: string, name: string, spec: object): object {
  return { apiVersion: `${group}.knative.dev/v1`, kind, metadata: { name }, spec };
}

function subscriptionName(index: number, flowName = FLOW_NAME): string {
  return `${flowName}-${index}`;
}

export function channel(subscriptions: number, delivery?: object, name = FLOW_NAME): Flow {
  const channel = { apiVersion: "messaging.knative.dev/v1", kind: "Channel", name };
  return {
    entry: "channels",
    subscriptions,
    manifests: (uri) => [
      resource("messaging", "Channel", name, {}),
      ...Array.from({ length: subscriptions }, (_, index) =>
        resource("messaging", "Subscription", subscriptionName(index, name), {
          channel,
          subscriber: { uri: subscriptions > 1 ? uri + SUBSCRIPTION_PATH + index : uri },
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

/** Many Sequences of three steps. The last of them has the usual name. */
export function sequences(count: number): Flow {
  const names = [...Array.from({ length: count - 1 }, (_, index) => `f${index}`), FLOW_NAME];
  return {
    entry: "sequences",
    manifests: (uri) =>
      names.flatMap((name) =>
        sequence(3)
          .manifests(uri)
          .map((flow) => ({ ...flow, metadata: { name } })),
      ),
  };
}

/** {@link sequence}, with an undo for each call that has a step after it. No undo is ever made. */
export function undoableSequence(length: number): Flow {
  const undo = { request: { method: "DELETE" } };
  return {
    ...sequence(length),
    manifests(uri) {
      const replying = Array.from({ length: length - 1 }, (_, index) => ({
        name: `step-${index}`,
        uri: uri + STEP_PATH + index,
        undo,
      }));
      const spec = { onFailure: "undo", steps: [...replying, { uri }] };
      return [resource("flows", "Sequence", FLOW_NAME, spec)];
    },
  };
}

/** A Sequence of one `parallel` step. An event arrives when each of its calls has been made. */
export function parallelStep(calls: number): Flow {
  return {
    entry: "sequences",
    subscriptions: calls,
    manifests(uri) {
      const parallel = Array.from({ length: calls }, (_, index) => ({
        name: `call-${index}`,
        uri: uri + SUBSCRIPTION_PATH + index,
      }));
      return [resource("flows", "Sequence", FLOW_NAME, { steps: [{ name: "all", parallel }] })];
    },
  };
}

/** A Sequence of one `forEach` step, which sends the event's data once for each item. */
export function forEachStep(items: number): Flow {
  const request = {
    path: `${SUBSCRIPTION_PATH}{% $index %}`,
    headers: { "event-id": "{% id %}" },
    json: "{% data %}",
  };
  return { ...oneStep({ name: "each", forEach: `[1..${items}]`, request }), subscriptions: items };
}

/** A Sequence of one step, which has these fields beside its address. */
export function oneStep(fields: object): Flow {
  return {
    entry: "sequences",
    manifests: (uri) => [resource("flows", "Sequence", FLOW_NAME, { steps: [{ uri, ...fields }] })],
  };
}

/** A Sequence of a step that waits, and a call. */
export function waitThenCall(step: object): Flow {
  return {
    entry: "sequences",
    manifests: (uri) => [resource("flows", "Sequence", FLOW_NAME, { steps: [step, { uri }] })],
  };
}

export function githubWebhook(): Flow {
  return {
    entry: "webhooksources",
    secrets: { github: WEBHOOK_SECRET },
    manifests: (uri) => [
      {
        apiVersion: "millrace.dev/v1",
        kind: "WebhookSource",
        metadata: { name: FLOW_NAME },
        spec: { provider: "github", secret: "github", sink: { uri } },
      },
    ],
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
