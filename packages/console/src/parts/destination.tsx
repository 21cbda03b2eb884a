import {
  type Destination,
  describeDestination,
  findKind,
  type Input,
  isServiceKind,
  sameName,
} from "@millrace/model";
import type { VNode } from "preact";
import { hrefOf } from "../navigation/hash-route.ts";
import { NameLink } from "./names.tsx";

interface DestinationProps {
  readonly to: Destination;
  /** What it resolved to. */
  readonly uri?: string;
  /** That of the resource which names it. */
  readonly namespace: string;
  /** What that resource was resolved from. A Service links to its Endpoint if that is among them. */
  readonly inputs?: readonly Input[];
}

export function DestinationText({ to, uri, namespace: own, inputs = [] }: DestinationProps): VNode {
  const written = describeDestination(to);
  if (to.ref === undefined) return <code>{written}</code>;
  const { name, namespace = own } = to.ref;
  const kind = findKind(to.ref.kind ?? "")?.kind;
  if (kind && !isServiceKind(kind)) return <NameLink of={{ kind, namespace, name }} />;

  const endpoint = { kind: "Endpoint", namespace, name } as const;
  const isFound = inputs.some((input) => sameName(input, endpoint) && input.uid);
  return (
    <code>
      {isFound ? <a href={hrefOf({ view: "graph", of: endpoint })}>{written}</a> : written}
      {uri !== undefined && ` at ${uri}`}
    </code>
  );
}
