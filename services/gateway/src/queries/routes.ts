import { ApiError, type Finding, ROUTES } from "@millrace/api";
import type { Mesh } from "@millrace/store";
import type { FastifyInstance } from "fastify";
import { readAs } from "../http/body.ts";
import { toApiError } from "../http/failure.ts";
import { LineWriter, sendLines } from "../http/lines.ts";
import { targetSchema, whereSchema } from "../http/schemas.ts";
import { find } from "./find.ts";
import type { TailLine } from "./tail/client.ts";
import { Tails } from "./tail/tails.ts";

const querySchema = targetSchema.extend({ where: whereSchema.default([]) }).strict();

/** The routes that look at events, and change nothing. */
export function queryRoutes(app: FastifyInstance, mesh: Mesh): void {
  const { store, log } = mesh;
  app.post(ROUTES.find, async (request, reply) => {
    const query = await readAs(request.raw, querySchema);
    await sendLines<Finding, object>(reply, log, (job) => find(store, query, job).then(() => ({})));
  });

  const tails = new Tails(store);
  const onReconnect = (): void => tails.noteReconnect();
  store.jetStream.client.on("reconnect", onReconnect);
  app.addHook("preClose", async () => {
    store.jetStream.client.off("reconnect", onReconnect);
    tails.end(new ApiError(503, "the gateway is stopping"));
  });
  app.post(ROUTES.tail, async (request, reply) => {
    const query = await readAs(request.raw, querySchema);
    const writer = new LineWriter<TailLine>(reply, (failure) => ({ failure }));
    await tails.serve(query, writer).catch((error: unknown) => {
      writer.push({ failure: toApiError(error, log, request.caller).toStatus() });
      writer.end();
    });
  });
}
