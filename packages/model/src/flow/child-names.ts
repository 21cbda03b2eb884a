/** A child's name is its parent's name and a suffix, as in `orders-kn-sequence-1`. */

import { isChildKind, isFlow, PARENT_KINDS, type ParentKind } from "../kinds/roles.ts";
import { traitsOf } from "../kinds/table.ts";
import type { ResourceName } from "../resource/resource.ts";

/** Names the parent of a child. A source counts as a flow with one stage and no address. */
export type FlowName = ResourceName<ParentKind>;

/** The Channel whose stream holds what is sent to this flow. */
export function entryOf({ kind, namespace, name }: FlowName): ResourceName<"Channel"> {
  return { kind: "Channel", namespace, name: name + traitsOf(kind).entrySuffix };
}

/** Whether the name has a form that flows and sources give to their children. */
export function isChildName(name: string): boolean {
  return PARENT_KINDS.some((kind) => traitsOf(kind).childSuffix.test(name));
}

/** Whether a child was made by an edit that added, removed or moved steps. */
export function isMadeByEdit(name: string): boolean {
  return isChildName(name) && /-r\d+$/.test(name);
}

const CHILD_NAMES = PARENT_KINDS.map((kind) => {
  const position = isFlow({ kind }) ? String.raw`(?:-filter)?(?:-\d+)?(?:-r\d+)?` : "";
  return { kind, pattern: new RegExp(`^(.+)-kn-${kind.toLowerCase()}${position}$`) };
});

/** Dead letters outlive their Subscription, so its name must be enough to find their flow. */
export function flowOfChildName(child: ResourceName): FlowName | undefined {
  if (!isChildKind(child.kind) && child.kind !== "Trigger") return undefined;
  for (const { kind, pattern } of CHILD_NAMES) {
    const name = pattern.exec(child.name)?.[1];
    if (name !== undefined) return { kind, namespace: child.namespace, name };
  }
  return undefined;
}
