import { versionsOf } from "@millrace/model";
import type { Store } from "@millrace/store";
import type { FastifyInstance } from "fastify";
import { coreRoutes } from "./core.ts";
import { discoveryRoutes } from "./discovery/discovery.ts";
import { GROUPS, type GroupVersion } from "./discovery/groups.ts";

const PROTOBUF = "application/com.github.proto-openapi.spec.v2.v1.0+protobuf";

/** In protobuf, a document whose one field says `swagger: "2.0"`. */
const EMPTY_OPENAPI_V2 = Buffer.from("\x0a\x032.0");

/** What kubectl asks of a server, besides the resources themselves. */
export function kubernetesRoutes(app: FastifyInstance, store: Store): void {
  discoveryRoutes(app);
  coreRoutes(app, store);

  app.get("/openapi/v3", () => {
    const paths = GROUPS.flatMap((group) =>
      versionsOf(group).map((each) => `apis/${group}/${each}`),
    );
    const links = paths.map((path) => [path, { serverRelativeURL: `/openapi/v3/${path}` }]);
    return { paths: Object.fromEntries(links) };
  });

  const documents = new Map<string, object>();
  app.get<{ Params: GroupVersion }>("/openapi/v3/apis/:group/:version", async ({ params }) => {
    const { openApiDocument } = await import("./discovery/openapi.ts");
    const key = `${params.group}/${params.version}`;
    if (!documents.has(key)) documents.set(key, openApiDocument(params));
    return documents.get(key);
  });

  // kubectl turns to this for a List or a Deployment, and without it gives up on the whole file.
  app.get("/openapi/v2", (_request, reply) => reply.type(PROTOBUF).send(EMPTY_OPENAPI_V2));
}
