/**
 * Each step or branch has a position, which ends the names of its children: `1`, or `1-r4` if the
 * edit that made generation 4 created it. A step that keeps its position through an edit keeps its
 * children, and so its waiting events.
 */

import { isServiceKind } from "../kinds/roles.ts";
import { type CallSpec, callOf, operationOf } from "../policy/call.ts";
import type { Destination } from "../policy/spec.ts";
import { equalJson } from "../resource/equal.ts";
import type { Flow } from "../resource/resource.ts";

/** A flow stores its positions only once it has been edited. Until then they are the indexes. */
export function positionsOf(flow: Flow, parts: readonly unknown[]): readonly string[] {
  return flow.positions ?? parts.map((_part, index) => String(index));
}

export function newPosition(index: number, generation: number): string {
  return `${index}-r${generation}`;
}

/**
 * Whether an edit adds, removes or moves steps, given the identity of each step before and after.
 * Applied in place, such an edit would make waiting events skip a step, or pass one twice.
 */
export function restructures(old: readonly unknown[], wanted: readonly unknown[]): boolean {
  if (old.length !== wanted.length) return true;
  return wanted.some(
    (identity, index) =>
      !equalJson(identity, old[index]) && old.some((other) => equalJson(other, identity)),
  );
}

/**
 * Ways to tell apart steps that call one API. Moving them is a restructuring too, and it is noticed
 * as long as the same edit leaves one of these unchanged.
 */
export const CALL_IDENTITIES: readonly ((
  step: CallSpec & { readonly name?: string },
) => unknown)[] = [
  operationOf,
  callOf,
  (step) => (Object.keys(callOf(step)).length > 0 ? step.name : undefined),
];

/** A value that is equal for any two ways of writing the same destination. */
export function destinationIdentity({ ref, uri }: Destination, ownNamespace: string): unknown {
  if (ref === undefined) return { uri };
  const { kind, name, namespace = ownNamespace } = ref;
  return { kind: isServiceKind(kind) ? "Service" : kind, name, namespace, uri };
}
