import { ApiError, mayUseNamespace } from "@millrace/api";
import type { Store } from "@millrace/store";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { inScope } from "../resources/read/lookup.ts";
import { selectorsOf } from "./selectors.ts";

interface Route {
  readonly Params: { readonly namespace: string };
  readonly Querystring: Readonly<Record<string, string | undefined>>;
}

const NAMESPACES = "/api/v1/namespaces";
const NAMESPACE = `${NAMESPACES}/:namespace`;

const RESOURCES = [
  {
    name: "namespaces",
    singularName: "namespace",
    kind: "Namespace",
    namespaced: false,
    verbs: ["get", "list"],
    shortNames: ["ns"],
  },
  { name: "events", singularName: "event", kind: "Event", namespaced: true, verbs: ["list"] },
];

/** The small part of Kubernetes' core group that kubectl requests without being told to. */
export function coreRoutes(app: FastifyInstance, { resources }: Store): void {
  app.get("/api", () => ({ kind: "APIVersions", versions: ["v1"] }));
  app.get("/api/v1", () => ({ kind: "APIResourceList", groupVersion: "v1", resources: RESOURCES }));

  // `kubectl describe` lists a resource's Kubernetes Events. Millrace has none, only conditions.
  for (const path of ["/api/v1/events", `${NAMESPACE}/events`]) {
    app.get<Route>(path, (request) => listOf("Event", request, []));
  }

  app.get<Route>(NAMESPACES, async (request) => {
    const { byName, byLabel } = selectorsOf(request.query);
    await resources.sync();
    const inUse = inScope(resources, {}).map(({ metadata }) => metadata.namespace);
    const names = [...new Set(["default", ...inUse])]
      .filter((name) => mayUseNamespace(request.caller, name))
      .toSorted();
    const selected = names.filter((name) => byName({ name, namespace: "" }) && byLabel({}));
    return listOf("Namespace", request, selected.map(namespaceOf));
  });

  // Every namespace exists. After a 404, kubectl asks, and would blame a missing one.
  app.get<Route>(NAMESPACE, ({ params }) => namespaceOf(params.namespace));

  // So `kubectl apply` patches the Namespace in a file, which is skipped as `millrace apply` does.
  app.patch<Route>(NAMESPACE, ({ params }, reply) => {
    reply.header("warning", '299 - "skipped a Namespace: Millrace keeps nothing about one"');
    return namespaceOf(params.namespace);
  });
  app.post(NAMESPACES, refuseWrite);
  app.route({ url: NAMESPACE, method: ["PUT", "DELETE"], handler: refuseWrite });
}

function namespaceOf(name: string): object {
  return { apiVersion: "v1", kind: "Namespace", metadata: { name }, status: { phase: "Active" } };
}

function listOf(kind: string, { query }: FastifyRequest<Route>, items: object[]): object {
  if (query.watch === "true") throw new ApiError(405, `${kind}s cannot be watched`);
  return { apiVersion: "v1", kind: `${kind}List`, metadata: {}, items };
}

function refuseWrite(): never {
  throw new ApiError(405, "a namespace is only a name: use any, without creating or deleting it");
}
