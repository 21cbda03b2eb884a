import {
  API_HEADER,
  type Identity,
  mayUseNamespace,
  type Pending,
  RIGHTS_OF,
  ROUTES,
} from "@millrace/api";
import { PresenceWatcher } from "@millrace/runtime";
import type { Mesh } from "@millrace/store";
import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { checkNamespace } from "./access/rights.ts";
import { auditRoutes } from "./audit/routes.ts";
import { backupRoutes } from "./backup/routes.ts";
import { consoleRoutes } from "./console/routes.ts";
import { deadLetterRoutes } from "./dead-letters/routes.ts";
import { historyRoutes } from "./history/routes.ts";
import { readAs } from "./http/body.ts";
import type { Access } from "./http/access.ts";
import { nameSchema, scopeSchema, targetSchema } from "./http/schemas.ts";
import { interventionRoutes } from "./interventions/routes.ts";
import { resourceRoutes } from "./kubernetes/resource-routes.ts";
import { describe, summarize } from "./queries/describe.ts";
import { queryRoutes } from "./queries/routes.ts";
import { unroutedAfter } from "./resources/read/backlog.ts";
import type { MissingSecretOf } from "./resources/read/delivering.ts";
import { limitedTo, mustGet, notFound } from "./resources/read/lookup.ts";
import { presenters } from "./resources/read/present.ts";
import { waitUntil } from "./resources/wait/changes.ts";
import { areReady, pendingAmong } from "./resources/wait/pending.ts";
import { setPaused } from "./resources/write/pause.ts";
import { applyAll } from "./resources/write/save.ts";

const ROUTER_WAIT_MS = 500;

const applySchema = z.object({
  manifests: z.array(z.unknown()),
  dryRun: z.boolean().default(false),
  pruned: z.array(nameSchema).default([]),
});

const pendingSchema = z.object({
  names: z.array(nameSchema),
  waitMs: z.number().min(0).max(5_000),
});

const pauseSchema = targetSchema.extend({ paused: z.boolean() });

/** Every route that reads or changes the mesh. */
export function controlRoutes(
  app: FastifyInstance,
  mesh: Mesh,
  access: Access,
  missingSecretOf: MissingSecretOf,
): void {
  const { store } = mesh;
  const dispatchers = new PresenceWatcher(mesh.bus, store.layout.members("subscription"));
  const presenter = presenters(store, access.publicUrl, { dispatchers, missingSecretOf });
  app.addHook("onClose", async () => dispatchers.stop());
  app.addHook("onRequest", async (_request, reply) => {
    reply.header(API_HEADER, "v1");
  });

  resourceRoutes(app, store, presenter);
  deadLetterRoutes(app, mesh);
  queryRoutes(app, mesh);
  historyRoutes(app, mesh);
  interventionRoutes(app, mesh);
  backupRoutes(app, mesh);
  consoleRoutes(app, mesh, presenter);
  auditRoutes(app, store);

  app.get(ROUTES.whoami, ({ caller }): Identity => ({ ...caller, rights: RIGHTS_OF[caller.role] }));

  app.post(ROUTES.apply, async (request) => {
    const { manifests, dryRun, pruned } = await readAs(request.raw, applySchema);
    request.change.describe({ dryRun });
    return applyAll(store, manifests, dryRun, pruned, (name) => request.change.addResource(name));
  });

  app.post(ROUTES.pending, async (request) => {
    const { names, waitMs } = await readAs(request.raw, pendingSchema);
    const { caller } = request;
    for (const { namespace } of names) checkNamespace(caller, namespace);
    // What refers to these resources can be in any namespace.
    const pending = (): Pending[] =>
      pendingAmong(store.resources, names).filter((each) =>
        mayUseNamespace(caller, each.namespace),
      );
    await store.resources.sync();
    // This is asked after every change, so the cheap test comes first.
    const isDone = (): boolean => areReady(store.resources, names) && pending().length === 0;
    await waitUntil(store, waitMs, isDone);
    return pending();
  });

  app.post(ROUTES.pause, async (request) => {
    const command = await readAs(request.raw, pauseSchema);
    request.change.describe(command, command.paused ? "pause" : "resume");
    const result = await setPaused(store, command);
    if (result.changed) request.change.add(1);
    return result;
  });

  app.post(ROUTES.summary, async (request) => {
    const name = await readAs(request.raw, nameSchema);
    await store.resources.sync();
    const unrouted = await unroutedAfter(store, mustGet(store.resources, name), ROUTER_WAIT_MS);
    const [summary] = await summarize(store, name, presenter(request));
    if (summary === undefined) throw notFound(name);
    return { ...summary, unrouted };
  });

  app.post(ROUTES.summaries, async (request) => {
    const scope = limitedTo(request.caller, await readAs(request.raw, scopeSchema));
    return summarize(store, scope, presenter(request));
  });

  app.post(ROUTES.description, async (request) =>
    describe(store, await readAs(request.raw, targetSchema), presenter(request)),
  );
}
