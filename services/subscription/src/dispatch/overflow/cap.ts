import {
  type AnySubscription,
  type Binding,
  type Catalog,
  type Policy,
  resolveSubscription,
  type Target,
} from "@millrace/model";

/** One Trigger's `maxBacklog`, and what a router needs to write that Trigger's dead letters. */
export interface Cap {
  readonly maxBacklog: number;
  readonly binding: Binding;
  readonly policy: Policy;
  /** The subscriber, or the Broker while the subscriber does not resolve. */
  readonly destination: Target;
}

/** The number comes from the binding, so it holds on every replica once the Trigger is Ready. */
export function capOf(
  trigger: AnySubscription,
  binding: Binding | undefined,
  catalog: Catalog,
): Cap | undefined {
  if (binding?.maxBacklog === undefined) return undefined;
  const { maxBacklog, revision, channel } = binding;
  const { subscriber, action } = resolveSubscription(trigger, catalog);
  const destination = subscriber ?? { kind: "mesh", to: channel };
  return { maxBacklog, binding, policy: { revision, action }, destination };
}
