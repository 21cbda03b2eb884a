import type { Catalog } from "./catalog.ts";
import { apiVersionOf } from "./kinds.ts";
import type { Target } from "./policy.ts";
import {
  type Destination,
  displayName,
  isRetiring,
  nameOf,
  type Resource,
  type ResourceName,
} from "./resource.ts";
import type { Input } from "./status.ts";

/** Has a `target` or a `problem`. */
export interface Lookup {
  readonly target?: Target;
  readonly problem?: string;
  readonly input?: Input;
}

const CLUSTER_HOST = /^(?<name>[^.]+)\.(?<namespace>[^.]+)\.svc(?:\.cluster\.local)?$/;

export function resolveDestination(
  { ref, uri = "" }: Destination,
  ownNamespace: string,
  catalog: Catalog,
): Lookup {
  if (ref === undefined) return resolveUri(uri, catalog);

  const { kind, name, namespace = ownNamespace } = ref;
  if (kind === "Channel" || kind === "Sequence" || kind === "Parallel") {
    const to = { kind, namespace, name } as const;
    const found = catalog.get(to);
    if (found && !isRetiring(found)) return { target: { kind: "mesh", to }, input: inputOf(found) };
    const state = found ? "is being deleted" : `does not exist in namespace ${namespace}`;
    return {
      problem: `${displayName(to)} ${state}`,
      input: found ? { ...to, uid: found.metadata.uid } : to,
    };
  }

  const wanted = { kind: "Endpoint", namespace, name } as const;
  const endpoint = catalog.get(wanted);
  if (endpoint) return beneath(endpoint, uri);
  return { problem: missingEndpoint(wanted), input: wanted };
}

/** A cluster's own name for a Service stands for the Endpoint of that name, if there is one. */
function resolveUri(uri: string, catalog: Catalog): Lookup {
  const target = { kind: "http", url: uri } as const;
  const { hostname, pathname, search } = new URL(uri);
  const { name, namespace } = CLUSTER_HOST.exec(hostname)?.groups ?? {};
  if (name === undefined || namespace === undefined) return { target };

  const wanted = { kind: "Endpoint", namespace, name } as const;
  const endpoint = catalog.get(wanted);
  if (endpoint === undefined) return { target, input: wanted };
  // "/." keeps a path that starts with two slashes from being read as another host.
  return beneath(endpoint, pathname === "/" ? search : `/.${pathname}${search}`);
}

function beneath(endpoint: Resource<"Endpoint">, relative: string): Lookup {
  const { url: base } = endpoint.spec;
  const url = relative === "" ? base : new URL(relative, base).href;
  return { target: { kind: "http", url }, input: inputOf(endpoint) };
}

function missingEndpoint({ name, namespace }: ResourceName): string {
  const endpoint =
    `{apiVersion: ${apiVersionOf("Endpoint")}, kind: Endpoint, ` +
    `metadata: {name: ${name}, namespace: ${namespace}}, spec: {url: "http://HOST:PORT"}}`;
  return `no Endpoint says where "${name}" is; apply ${endpoint}`;
}

export function inputOf(resource: Resource): Input {
  const { uid, generation } = resource.metadata;
  return { ...nameOf(resource), uid, generation };
}

/** A Destination as a person would name it. */
export function describeDestination({ ref, uri }: Destination): string {
  if (ref === undefined) return uri ?? "";
  const kind = ref.kind?.toLowerCase() ?? "service";
  const name = ref.namespace ? `${ref.name} in ${ref.namespace}` : ref.name;
  return uri ? `${kind}/${name} ${uri}` : `${kind}/${name}`;
}
