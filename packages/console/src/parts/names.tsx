import { displayName, isAddressable, type ResourceName } from "@millrace/model";
import type { ComponentChildren, VNode } from "preact";
import { useRight } from "../gateway/identity.ts";
import { type HashRoute, hrefOf } from "../navigation/hash-route.ts";
import { Heading } from "./basics.tsx";

export function Namespace({ of }: { of: { namespace: string } }): VNode | null {
  return of.namespace === "default" ? null : <span class="dim"> in {of.namespace}</span>;
}

export function NameLink({ of, to }: { of: ResourceName; to?: HashRoute }): VNode {
  return (
    <>
      <a class="name" href={hrefOf(to ?? { view: "graph", of })}>
        {displayName(of)}
      </a>
      <Namespace of={of} />
    </>
  );
}

interface HeadProps {
  readonly of: ResourceName;
  readonly view: "graph" | "events" | "dead";
  readonly children?: ComponentChildren;
}

/** The top of each of one resource's views. */
export function ResourceHead({ of, view: current, children }: HeadProps): VNode {
  const maySend = useRight("publish");
  const tabs = [
    ["graph", "Graph"],
    ["events", maySend && isAddressable(of) ? "Send and tail" : "Tail"],
    ["dead", "Its dead letters"],
  ] as const;
  return (
    <>
      <Heading title={of.name} above={`${of.kind} in ${of.namespace}`}>
        {children}
      </Heading>
      <nav class="tabs" aria-label={displayName(of)}>
        {tabs.map(([view, label]) => (
          <a href={hrefOf({ view, of })} aria-current={view === current ? "page" : undefined}>
            {label}
          </a>
        ))}
      </nav>
    </>
  );
}
