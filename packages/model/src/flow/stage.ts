import type { SourceKind } from "../kinds/roles.ts";
import { apiVersionOf } from "../kinds/spellings.ts";
import { type CallSpec, operationOf } from "../policy/call.ts";
import type { DeliveryLayer } from "../policy/delivery.ts";
import type { Destination } from "../policy/spec.ts";
import type { TaskSpec } from "../policy/task.ts";
import { equalJson } from "../resource/equal.ts";
import { type Flow, nameOf, type Part, type Resource } from "../resource/resource.ts";
import { entryOf } from "./child-names.ts";
import { destinationIdentity } from "./positions.ts";

/** One Subscription of a flow: a step, either half of a branch, or a source's sink. */
export interface Stage extends Part, TaskSpec {
  readonly subscription: string;
  readonly channel: string;
  readonly subscriber: Destination;
  readonly call?: CallSpec;
  readonly reply: Destination | undefined;
  /** An edit has taken it out of the flow, and it is finishing what it holds. */
  readonly former?: true;
}

/** Whether two stages are one step that an edit has moved: they share a name or a call. */
export function isSameStep(a: Stage, b: Stage, namespace: string): boolean {
  if (a.role !== b.role) return false;
  if (isNamed(a) && a.label === b.label) return true;
  if (a.task ?? b.task) return false;
  if (operationOf(a.call ?? {}) !== operationOf(b.call ?? {})) return false;
  return equalJson(
    destinationIdentity(a.subscriber, namespace),
    destinationIdentity(b.subscriber, namespace),
  );
}

/** A step's name is never all digits, so it cannot be mistaken for its index. */
function isNamed({ label, index }: Stage): boolean {
  return label !== String(index);
}

/** The Channels that these stages read, in the order that events pass through them. */
export function channelNamesOf(stages: readonly Stage[]): string[] {
  return [...new Set(stages.map(({ channel }) => channel))];
}

export function toChannel(name: string): Destination {
  return { ref: { apiVersion: apiVersionOf("Channel"), kind: "Channel", name } };
}

/** A flow's stage inherits from its step or branch, then from the flow, then from its template. */
export function flowLayers({ spec }: Flow, { delivery }: Stage): DeliveryLayer[] {
  return [
    { origin: "step", delivery },
    { origin: "flow", delivery: spec.delivery },
    { origin: "channelTemplate", delivery: spec.channelTemplate?.spec?.delivery },
  ];
}

/** The only stage of a source. It reads the source's entry Channel, and delivers to the sink. */
export function sinkStage(source: Resource<SourceKind>): Stage {
  const { name } = entryOf(nameOf(source));
  return {
    role: "sink",
    index: 0,
    label: "sink",
    delivery: undefined,
    endsFlow: true,
    subscription: name,
    channel: name,
    subscriber: source.spec.sink,
    reply: undefined,
  };
}

/** How a step is shown, and how its dead letters record it. A branch's filter has a suffix. */
export function stepAnnotationOf({ role, label }: Pick<Stage, "role" | "label">): string {
  return role === "filter" ? `${label} (filter)` : label;
}
