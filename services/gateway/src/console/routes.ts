import { mayUseNamespace, type Overview, ROUTES } from "@millrace/api";
import { DEAD_REASONS } from "@millrace/model";
import { coalesce } from "@millrace/runtime";
import { type Mesh } from "@millrace/store";
import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { checkNamespace } from "../access/rights.ts";
import { readAs } from "../http/body.ts";
import { nameSchema } from "../http/schemas.ts";
import { readMeshStats } from "../metrics/mesh-stats.ts";
import type { Presenters } from "../resources/read/present.ts";
import { DeadLetterIndex } from "./dead-letters/dead-letter-index.ts";
import { groupsOf, pageOf } from "./dead-letters/groups.ts";
import { newsOf } from "./dead-letters/successor.ts";
import { graphOf } from "./graph.ts";
import { overviewOf, readScheduled } from "./overview.ts";

const STATS_TIMEOUT_MS = 10_000;

const pageSchema = nameSchema.extend({
  reason: z.enum(DEAD_REASONS),
  code: z.int(),
  cause: z.string().optional(),
  before: z.int().positive().optional(),
});

const newsSchema = z.object({
  id: z.string().regex(/^[1-9]\d{0,14}$/),
  subscription: nameSchema,
  eventId: z.string(),
  source: z.string(),
  readUpTo: z.object({ dead: z.int(), taken: z.int() }).optional(),
});

/** What the console polls. None of these changes anything. */
export function consoleRoutes(app: FastifyInstance, { store }: Mesh, presenter: Presenters): void {
  // However many pages are open, they share one read of the stats at a time.
  const meshStats = coalesce(() =>
    Promise.all([
      readMeshStats(store, AbortSignal.timeout(STATS_TIMEOUT_MS)),
      store.deadLetterStore.counts(),
      readScheduled(store),
    ]),
  );
  const index = new DeadLetterIndex(store.deadLetterStore);
  app.addHook("onClose", async () => index.forget());

  app.post(ROUTES.overview, async (request): Promise<Overview> => {
    const { entries } = overviewOf(store.resources, ...(await meshStats()), presenter(request));
    return { entries: entries.filter((each) => mayUseNamespace(request.caller, each.namespace)) };
  });

  app.post(ROUTES.graph, async (request) =>
    graphOf(store, await readAs(request.raw, nameSchema), presenter(request)),
  );

  app.post(ROUTES.letterGroups, ({ caller }) => groupsOf(store, index, caller));

  app.post(ROUTES.letterPage, async (request) =>
    pageOf(store, index, await readAs(request.raw, pageSchema)),
  );

  app.post(ROUTES.letterNews, async (request) => {
    const asked = await readAs(request.raw, newsSchema);
    checkNamespace(request.caller, asked.subscription.namespace);
    return newsOf(store, asked);
  });
}
