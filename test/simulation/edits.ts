import { isRetiring, type Manifest, nameOf, retire, revise } from "@millrace/model";
import { channel, endpoint, sequence, subscription } from "../harness/manifests.ts";
import { NOW, type World } from "./world.ts";

const url = (variant: number) => `http://127.0.0.1/${variant}`;
const byEndpoint = { ref: { name: "service" } };

const direct = (variant) => subscription("direct", "events", { uri: url(variant) });
const indirect = (variant) =>
  subscription("indirect", "events", byEndpoint, { delivery: { retry: variant } });
const service = (variant) => endpoint("service", { url: url(variant) });
const stepsOf = (variant) =>
  [{ uri: url(variant) }, byEndpoint, { uri: url(9) }].slice(0, variant === 2 ? 3 : 2);
const flow = (variant) => sequence("flow", stepsOf(variant), { delivery: { retry: variant } });
const events = (variant) => channel("events", { delivery: { retry: variant } });

/** In the order that `apply` stores them. */
const RESOURCES = [service, direct, indirect, events, flow];

function inNamespace(manifest): Manifest {
  return { ...manifest, metadata: { ...manifest.metadata, namespace: "default" } };
}

function apply({ ledger, newUid }: World, manifest: Manifest) {
  const previous = ledger.get(nameOf(manifest));
  if (previous && isRetiring(previous)) return;
  ledger.write(revise(previous, manifest, { uid: newUid(), now: NOW }), previous);
}

/** Applies whatever is not there. */
export function applyMissing(world: World) {
  const manifests = RESOURCES.map((make) => inNamespace(make(0)));
  for (const manifest of manifests) if (!world.ledger.get(nameOf(manifest))) apply(world, manifest);
}

/** There are few variants, so that a spec often returns to what it was. */
export function edit(world: World, which: number, variant: number) {
  apply(world, inNamespace(RESOURCES[which % RESOURCES.length](variant % 3)));
}

export function remove({ ledger }: World, which: number) {
  const resource = ledger.get(nameOf(inNamespace(RESOURCES[which % RESOURCES.length](0))));
  if (resource?.kind === "Endpoint") ledger.erase(resource);
  else if (resource) ledger.write(retire(resource, NOW, false), resource);
}
