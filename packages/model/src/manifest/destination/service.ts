import { isMeshKind } from "../../kinds/roles.ts";
import { CLUSTER_HOST, natsSubjectOf } from "../../policy/destination.ts";
import type { Destination, Reference } from "../../policy/spec.ts";

/** The service that a destination names, for an Endpoint to say where it is. */
export function serviceOf({ ref, uri = "" }: Destination): Reference | undefined {
  if (ref !== undefined) return isMeshKind(ref.kind) ? undefined : ref;
  if (natsSubjectOf(uri) !== undefined) return undefined;
  const { name, namespace } = CLUSTER_HOST.exec(new URL(uri).hostname)?.groups ?? {};
  return name === undefined ? undefined : { name, namespace };
}
