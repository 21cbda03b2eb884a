import { type EndpointSpec, shownUrlOf } from "../kinds/endpoint/spec.ts";
import { isMeshKind, isServiceKind } from "../kinds/roles.ts";
import { apiVersionOf } from "../kinds/spellings.ts";
import type { Catalog } from "../resource/catalog.ts";
import {
  displayName,
  isRetiring,
  nameOf,
  type Resource,
  type ResourceName,
} from "../resource/resource.ts";
import { fillServiceUrl } from "../settings.ts";
import type { Input } from "../status/status.ts";
import { prefixed, type Suggestion, suggestionMessage } from "../text/explanation.ts";
import { finalTargetOf, type Target } from "./policy.ts";
import type { Destination } from "./spec.ts";

/** Has a `target` or a `problem`. */
export interface Lookup {
  readonly target?: Target;
  readonly problem?: string;
  /** Set if `problem` suggests a manifest to apply. */
  readonly suggestion?: Suggestion;
  readonly input?: Input;
  /** What else it was resolved from, such as an EventTransform's sink. */
  readonly otherInputs?: readonly Input[];
}

/** A longer chain of EventTransforms, each the sink of the one before, is taken to be a cycle. */
const MOST_TRANSFORMS = 4;

/** All that a lookup's result depends on. */
export function inputsOf({ input, otherInputs = [] }: Lookup): Input[] {
  return input ? [input, ...otherInputs] : [];
}

export const CLUSTER_HOST = /^(?<name>[^.]+)\.(?<namespace>[^.]+)\.svc(?:\.cluster\.local)?$/;

export function resolveDestination(
  destination: Destination,
  ownNamespace: string,
  catalog: Catalog,
  transformsBefore = 0,
): Lookup {
  const lookup = locate(destination, ownNamespace, catalog, transformsBefore);
  const { CACerts: caCerts } = destination;
  if (caCerts === undefined || lookup.target?.kind !== "http") return lookup;
  return { ...lookup, target: { ...lookup.target, caCerts } };
}

/**
 * For a destination whose answer goes nowhere: a reply, a dead-letter sink or a source's sink. An
 * EventTransform with no sink does nothing but answer, so there it would discard every event.
 */
export function resolveSink(
  destination: Destination,
  ownNamespace: string,
  catalog: Catalog,
): Lookup {
  const lookup = resolveDestination(destination, ownNamespace, catalog);
  const last = lookup.target && finalTargetOf(lookup.target);
  if (last?.kind !== "transform") return lookup;
  const shown = displayName({ kind: "EventTransform", name: last.name });
  const problem = `the events that ${shown} makes would be discarded; give the transform a sink`;
  return { ...lookup, target: undefined, problem };
}

function locate(
  { ref, uri = "" }: Destination,
  ownNamespace: string,
  catalog: Catalog,
  transformsBefore: number,
): Lookup {
  if (ref === undefined) return resolveUri(uri, catalog);

  const { kind, name, namespace = ownNamespace } = ref;
  if (isMeshKind(kind)) {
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
  const service = findService(wanted, uri, catalog);
  if (isServiceKind(kind) && service) return service;

  const transformName = { kind: "EventTransform", namespace, name } as const;
  const transform = catalog.get(transformName);
  if (isServiceKind(kind)) {
    const missing = transform ? missingKind(transformName) : missingEndpoint(wanted);
    return {
      ...missing,
      input: wanted,
      otherInputs: [transform ? inputOf(transform) : transformName],
    };
  }
  if (transform) return throughTransform(transform, uri, catalog, transformsBefore);
  // The first release ran no EventTransforms, and sent to an Endpoint of that name instead.
  const problem = `${displayName(transformName)} does not exist in namespace ${namespace}`;
  return { ...(service ?? { problem, input: wanted }), otherInputs: [transformName] };
}

function throughTransform(
  transform: Resource<"EventTransform">,
  relative: string,
  catalog: Catalog,
  transformsBefore: number,
): Lookup {
  const { namespace, name } = transform.metadata;
  const shown = displayName(nameOf(transform));
  const input = inputOf(transform);
  if (relative !== "") return { problem: `${shown} has no path "${relative}"`, input };
  if (transformsBefore === MOST_TRANSFORMS) {
    return { problem: `more than ${MOST_TRANSFORMS} EventTransforms follow each other`, input };
  }

  const { jsonata, sink, reply } = transform.spec;
  const next = sink ? resolveDestination(sink, namespace, catalog, transformsBefore + 1) : {};
  const otherInputs = inputsOf(next);
  if (next.problem !== undefined) {
    const cause = { message: next.problem, suggestion: next.suggestion };
    const { message, suggestion } = prefixed(`the sink of ${shown}`, cause);
    return { problem: message, suggestion, input, otherInputs };
  }
  const { expression } = jsonata;
  const target = {
    kind: "transform",
    namespace,
    name,
    expression,
    sink: next.target,
    reply,
  } as const;
  return { target, input, otherInputs };
}

/** A cluster's own name for a Service stands for that Service, if it is known where it is. */
function resolveUri(uri: string, catalog: Catalog): Lookup {
  const target = targetAt({ url: uri });
  if (target.kind !== "http") return { target };
  const { hostname, pathname, search } = new URL(uri);
  const { name, namespace } = CLUSTER_HOST.exec(hostname)?.groups ?? {};
  if (name === undefined || namespace === undefined) return { target };

  const wanted = { kind: "Endpoint", namespace, name } as const;
  // "/." keeps a path that starts with two slashes from being read as another host.
  const relative = pathname === "/" ? search : `/.${pathname}${search}`;
  return findService(wanted, relative, catalog) ?? { target, input: wanted };
}

/** Its Endpoint says where it is, or else `--service-url` does. */
function findService(
  wanted: ResourceName<"Endpoint">,
  relative: string,
  catalog: Catalog,
): Lookup | undefined {
  const endpoint = catalog.get(wanted);
  if (endpoint) return beneath(endpoint.spec, relative, inputOf(endpoint));

  const { serviceUrl } = catalog.settings;
  if (serviceUrl === undefined) return undefined;
  const url = fillServiceUrl(serviceUrl, wanted.name, wanted.namespace);
  const input = { ...wanted, url };
  if (URL.canParse(url)) return beneath({ url }, relative, input);
  return { problem: `--service-url gives "${url}", which is no URL`, input };
}

function beneath(spec: EndpointSpec, relative: string, input: Input): Lookup {
  const target = targetAt(spec);
  if (relative === "") return { target, input };
  if (target.kind !== "http") {
    return {
      problem: `"${input.name}" is at ${shownUrlOf(spec)}, which has no path "${relative}"`,
      input,
    };
  }
  if (target.secretUrl) {
    return { target: { ...target, secretUrl: { ...target.secretUrl, relative } }, input };
  }
  return { target: { ...target, url: new URL(relative, target.url).href }, input };
}

function targetAt({ url, ...credentials }: EndpointSpec): Target {
  if (typeof url !== "string") {
    return { kind: "http", url: shownUrlOf({ url }), secretUrl: url, ...credentials };
  }
  const subject = natsSubjectOf(url);
  if (subject === undefined) return { kind: "http", url, ...credentials };
  return { kind: "nats", subject, ...credentials };
}

/** The subject in `nats:SUBJECT`. */
export function natsSubjectOf(uri: string): string | undefined {
  return /^nats:/i.test(uri) ? uri.slice("nats:".length) : undefined;
}

function missingEndpoint({ name, namespace }: ResourceName): Lookup {
  const suggestion = {
    problem: `no Endpoint says where "${name}" is`,
    detail: "nor does the server's --endpoint or --service-url",
    manifest: [
      `apiVersion: ${apiVersionOf("Endpoint")}`,
      "kind: Endpoint",
      `metadata: {name: ${name}, namespace: ${namespace}}`,
      'spec: {url: "http://HOST:PORT"}',
    ],
  };
  return { problem: suggestionMessage(suggestion), suggestion };
}

function missingKind(transform: ResourceName<"EventTransform">): Lookup {
  const { kind, name } = transform;
  const advice = `to use ${displayName(transform)}, write ref: { kind: ${kind}, name: ${name} }`;
  return { problem: `no Endpoint says where "${name}" is; ${advice}` };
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
