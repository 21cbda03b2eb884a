import type { Kind } from "../resource/resource.ts";

export interface KindSpelling {
  /** The kind that it is stored as. */
  readonly kind: Kind;
  /** The kind as manifests spell it. */
  readonly spelling: string;
  readonly group: string;
  readonly plural: string;
  readonly shortNames: readonly string[];
}

const MESSAGING = "messaging.knative.dev";
const EVENTING = "eventing.knative.dev";
const FLOWS = "flows.knative.dev";
const SOURCES = "sources.knative.dev";

/** Those of our groups in which Knative has many more kinds, such as EventType and SinkBinding. */
export const SHARED_GROUPS: readonly string[] = [EVENTING, SOURCES];

function spelled(kind: Kind, spelling: string, group: string, shortNames: string[]): KindSpelling {
  return { kind, spelling, group, plural: `${spelling.toLowerCase()}s`, shortNames };
}

export const KINDS: Readonly<Record<Kind, KindSpelling>> = {
  Sequence: spelled("Sequence", "Sequence", FLOWS, ["seq"]),
  Parallel: spelled("Parallel", "Parallel", FLOWS, []),
  Channel: spelled("Channel", "Channel", MESSAGING, ["ch"]),
  Subscription: spelled("Subscription", "Subscription", MESSAGING, ["sub"]),
  Broker: spelled("Broker", "Broker", EVENTING, []),
  Trigger: spelled("Trigger", "Trigger", EVENTING, []),
  PingSource: spelled("PingSource", "PingSource", SOURCES, []),
  Endpoint: spelled("Endpoint", "Endpoint", "millrace.dev", []),
};

export const KIND_SPELLINGS: readonly KindSpelling[] = [
  ...Object.values(KINDS),
  spelled("Channel", "InMemoryChannel", MESSAGING, ["imc"]),
  spelled("Channel", "KafkaChannel", MESSAGING, ["kc"]),
  spelled("Channel", "NatsJetStreamChannel", MESSAGING, []),
];

/** The versions that Knative has published of a group, newest first. All are read like `v1`. */
export function versionsOf(group: string): readonly string[] {
  return group === SOURCES
    ? ["v1", "v1beta2", "v1beta1", "v1alpha2", "v1alpha1"]
    : ["v1", "v1beta1", "v1alpha1"];
}

export function apiVersionOf(kind: Kind): string {
  return `${KINDS[kind].group}/v1`;
}

/** Finds a kind by any word that a person may type for it. */
export function findKind(word: string): KindSpelling | undefined {
  const lower = word.toLowerCase();
  return KIND_SPELLINGS.find(({ spelling, plural, shortNames }) =>
    [spelling.toLowerCase(), plural, ...shortNames].includes(lower),
  );
}
