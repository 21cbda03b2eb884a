import type { Served } from "@millrace/api";
import { type Destination, describeDestination, isServiceKind, sameName } from "@millrace/model";
import { printable } from "@millrace/model/text";

/** A ref to a Service is shown as the Endpoint that it resolved to, which `get` can find. */
function resolved({ metadata, status }: Served, destination: Destination): Destination {
  const { ref } = destination;
  if (ref === undefined || (ref.kind ?? "Service") !== "Service") return destination;
  const namespace = ref.namespace ?? metadata.namespace;
  const endpoint = { kind: "Endpoint", namespace, name: ref.name } as const;
  const isFound = status.inputs?.some((input) => sameName(input, endpoint) && input.uid);
  return isFound ? { ...destination, ref: { ...ref, kind: "Endpoint" } } : destination;
}

/** A destination as it was written, and for a service, the address that it resolved to. */
export function destinationText(
  owner: Served,
  destination: Destination,
  uri: string | undefined,
): string {
  const written = describeDestination(resolved(owner, destination));
  const hasAddress = uri !== undefined && uri !== written && isServiceKind(destination.ref?.kind);
  return printable(hasAddress ? `${written} at ${uri}` : written);
}
