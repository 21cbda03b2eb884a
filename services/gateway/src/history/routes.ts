import { LARGEST_RUN_LIMIT, ROUTES, RUN_STATES, type RunSummary } from "@millrace/api";
import type { Mesh } from "@millrace/store";
import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { readAs } from "../http/body.ts";
import { type Job, sendLines } from "../http/lines.ts";
import { nameSchema, runSchema, scopeSchema, selectionFields } from "../http/schemas.ts";
import { limitedTo } from "../resources/read/lookup.ts";
import { listRuns } from "./list.ts";
import { timelineOf } from "./runs/timeline.ts";
import { trafficOf } from "./traffic.ts";

const querySchema = z.strictObject({
  ...scopeSchema.shape,
  ...selectionFields,
  state: z.enum(RUN_STATES).optional(),
  limit: z.int().positive().max(LARGEST_RUN_LIMIT),
});

const timelineSchema = z.object({ run: runSchema });

/** The routes that read history, and change nothing. */
export function historyRoutes(app: FastifyInstance, { store, log }: Mesh): void {
  app.post(ROUTES.runs, async (request, reply) => {
    const query = limitedTo(request.caller, await readAs(request.raw, querySchema));
    await sendLines(reply, log, (job: Job<RunSummary>) => listRuns(store, query, job));
  });

  app.post(ROUTES.timeline, async (request) =>
    timelineOf(store, (await readAs(request.raw, timelineSchema)).run, request.caller),
  );

  app.post(ROUTES.traffic, async (request) =>
    trafficOf(store, await readAs(request.raw, nameSchema)),
  );
}
