import { equalJson } from "./equal.ts";
import type { Destination, Manifest } from "./resource.ts";

type FlowManifest = Manifest<"Sequence" | "Parallel">;

/**
 * Whether an edit adds, removes or moves steps. Applied in place, such an edit would make waiting
 * events skip a step or pass through one twice.
 */
export function restructures(before: FlowManifest, after: FlowManifest): boolean {
  const old = destinationsOf(before);
  const wanted = destinationsOf(after);
  if (old.length !== wanted.length) return true;
  return wanted.some(
    (destination, index) =>
      !equalJson(destination, old[index]) && old.some((other) => equalJson(other, destination)),
  );
}

function destinationsOf(flow: FlowManifest): unknown[] {
  const { namespace } = flow.metadata;
  const destinations =
    flow.kind === "Sequence"
      ? flow.spec.steps
      : flow.spec.branches.map(({ subscriber }) => subscriber);
  return destinations.map((destination) => identify(destination, namespace));
}

/** Two spellings of one service are one destination. */
function identify({ ref, uri }: Destination, ownNamespace: string): unknown {
  if (ref === undefined) return { uri };
  const { kind = "Service", name, namespace = ownNamespace } = ref;
  return { kind: kind === "Endpoint" ? "Service" : kind, name, namespace, uri };
}
