import { KINDS, type KindSpelling, versionsOf } from "@millrace/model";
import type { FastifyInstance } from "fastify";
import { GROUPS, type GroupVersion, kindsIn } from "./groups.ts";

/** The release of Kubernetes whose API is followed. Clients compare it with their own. */
const VERSION = { major: "1", minor: "32", gitVersion: "v1.32.0+millrace" };

const VERBS = ["create", "delete", "get", "list", "patch", "update", "watch"];

/** How kubectl learns which kinds there are, and what they are called. */
export function discoveryRoutes(app: FastifyInstance): void {
  app.get("/version", () => VERSION);
  app.get("/apis", () => ({ apiVersion: "v1", kind: "APIGroupList", groups: GROUPS.map(groupOf) }));

  app.get<{ Params: Pick<GroupVersion, "group"> }>("/apis/:group", ({ params: { group } }) => {
    kindsIn({ group, version: "v1" });
    return { apiVersion: "v1", kind: "APIGroup", ...groupOf(group) };
  });

  app.get<{ Params: GroupVersion }>("/apis/:group/:version", ({ params }) => ({
    apiVersion: "v1",
    kind: "APIResourceList",
    groupVersion: `${params.group}/${params.version}`,
    resources: kindsIn(params).map(resourceOf),
  }));
}

function groupOf(name: string): object {
  const versions = versionsOf(name).map((version) => ({
    groupVersion: `${name}/${version}`,
    version,
  }));
  return { name, versions, preferredVersion: versions[0] };
}

function resourceOf(spelling: KindSpelling): object {
  return {
    name: spelling.plural,
    singularName: spelling.spelling.toLowerCase(),
    kind: spelling.spelling,
    namespaced: true,
    verbs: VERBS,
    shortNames: spelling.shortNames,
    categories: categoriesOf(spelling),
  };
}

/** A kind's other names are in no category, or `get all` would list it once for each. */
function categoriesOf({ kind, spelling, group }: KindSpelling): string[] {
  if (spelling !== KINDS[kind].spelling) return [];
  const [, area] = /^(.+)\.knative\.dev$/.exec(group) ?? [];
  return area === undefined ? ["all"] : ["all", "knative", area];
}
