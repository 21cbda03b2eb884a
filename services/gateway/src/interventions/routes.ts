import { type ResendStart, ROUTES } from "@millrace/api";
import type { Mesh } from "@millrace/store";
import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { readAs } from "../http/body.ts";
import { type Job, sendLines } from "../http/lines.ts";
import { runSchema, selectionFields, targetSchema, whereSchema } from "../http/schemas.ts";
import { cancel } from "./cancel.ts";
import { erase } from "./erase.ts";
import { RESUME_TOKEN, resend } from "./resend.ts";
import { retryNow } from "./retry.ts";

const common = {
  where: whereSchema.default([]),
  run: runSchema.optional(),
  dryRun: z.boolean().default(false),
};

const hasFilter = ({ where, run }: { where: unknown[]; run?: string }): boolean =>
  where.length > 0 || run !== undefined;
const NEEDS_FILTER = { path: ["where"], error: "it needs a test, or a run" };

// All are strict, since a command that ignored a filter would act on too much.
const waitingSchema = z.strictObject({ ...targetSchema.shape, ...common });
const retrySchema = waitingSchema.extend({ scheduledOnly: z.boolean().optional() });
const cancelSchema = waitingSchema.refine(hasFilter, NEEDS_FILTER);
const eraseSchema = z
  .strictObject({ namespace: z.string().optional(), ...common })
  .refine(hasFilter, NEEDS_FILTER);
const resendSchema = z
  .strictObject({
    ...targetSchema.shape,
    ...selectionFields,
    ...common,
    rate: z.number().min(0.001).optional(),
    resume: z.string().regex(RESUME_TOKEN, "it must be the token that a resend printed").optional(),
  })
  .refine((command) => hasFilter(command) || command.since || command.until, {
    path: ["where"],
    error: "it needs a test, a run or a time",
  });

/** The routes with which an operator steps into runs. */
export function interventionRoutes(app: FastifyInstance, { store, log }: Mesh): void {
  app.post(ROUTES.resend, async (request, reply) => {
    const command = await readAs(request.raw, resendSchema);
    request.change.describe(command);
    await sendLines(reply, log, (job: Job<ResendStart>) =>
      resend(store, command, job, () => request.change.add(1)),
    );
  });

  app.post(ROUTES.retry, async (request, reply) => {
    const command = await readAs(request.raw, retrySchema);
    request.change.describe(command);
    await sendLines(reply, log, (job) =>
      retryNow(store, command, job, (count) => request.change.add(count)),
    );
  });

  app.post(ROUTES.cancel, async (request, reply) => {
    const command = await readAs(request.raw, cancelSchema);
    request.change.describe(command);
    await sendLines(reply, log, (job) =>
      cancel(store, command, job, (count) => request.change.add(count)),
    );
  });

  app.post(ROUTES.erase, async (request, reply) => {
    const command = await readAs(request.raw, eraseSchema);
    request.change.describe(command);
    await sendLines(reply, log, async (job) => {
      const result = await erase(store, command, job);
      // No run is wholly erased before the end, so an interrupted erasure counts none.
      request.change.add(result.runs);
      return result;
    });
  });
}
