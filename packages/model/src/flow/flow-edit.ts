import { isMeshKind } from "../policy/destination.ts";
import { equalJson } from "../resource/equal.ts";
import type { Destination, Flow, Manifest } from "../resource/resource.ts";

type FlowManifest = Manifest<Flow["kind"]>;

/** For each step or branch, how its children's names end: `1`, or `1-r4` if generation 4 made it. */
export function positionsOf(flow: Flow): readonly string[] {
  return flow.positions ?? identitiesOf(flow).map((_identity, index) => String(index));
}

/** The positions after an edit. A step or branch that keeps its position keeps its waiting events. */
export function positionsAfter(
  before: Flow,
  after: FlowManifest,
  generation: number,
): readonly string[] {
  const [old, wanted] = [identitiesOf(before), identitiesOf(after)];
  const positions = positionsOf(before);
  const subscribersMove = restructures(subscribersOf(before), subscribersOf(after));
  if (!subscribersMove && !restructures(old, wanted)) return positions;
  const fresh = (index: number): string => `${index}-r${generation}`;

  // The entry stays, and switches to a whole new list. Events in the old list finish it.
  if (after.kind === "Sequence")
    return wanted.map((_step, index) => (index === 0 ? "0" : fresh(index)));

  // Branches know nothing of each other, so one that has only moved keeps its children.
  const unclaimed = new Map(positions.map((position, index) => [position, old[index]]));
  return wanted.map((identity, index) => {
    const [kept] = [...unclaimed].find(([, other]) => equalJson(other, identity)) ?? [];
    if (kept !== undefined) unclaimed.delete(kept);
    return kept ?? fresh(index);
  });
}

/** Applied in place, such an edit would make waiting events skip a step, or pass one twice. */
function restructures(old: readonly unknown[], wanted: readonly unknown[]): boolean {
  if (old.length !== wanted.length) return true;
  return wanted.some(
    (identity, index) =>
      !equalJson(identity, old[index]) && old.some((other) => equalJson(other, identity)),
  );
}

function subscribersOf(flow: FlowManifest): unknown[] {
  const destinations =
    flow.kind === "Sequence"
      ? flow.spec.steps
      : flow.spec.branches.map(({ subscriber }) => subscriber);
  return destinations.map((destination) => identify(destination, flow.metadata.namespace));
}

/** Branches with one subscriber are told apart by their filters. */
function identitiesOf(flow: FlowManifest): unknown[] {
  const subscribers = subscribersOf(flow);
  if (flow.kind === "Sequence") return subscribers;
  return flow.spec.branches.map(({ filter }, index) => ({
    filter: filter && identify(filter, flow.metadata.namespace),
    subscriber: subscribers[index],
  }));
}

/** Two spellings of one service are one destination. */
export function identify({ ref, uri }: Destination, ownNamespace: string): unknown {
  if (ref === undefined) return { uri };
  const { kind, name, namespace = ownNamespace } = ref;
  return { kind: isMeshKind(kind) ? kind : "Service", name, namespace, uri };
}
