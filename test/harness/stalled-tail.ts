import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import type { Defer } from "./command.ts";
import type { User } from "./user.ts";

/** Opens a tail of a Channel, and resolves to its answer, which nothing reads yet. */
export async function stalledTail(defer: Defer, user: User, name: string, where: object[] = []) {
  const headers = { "content-type": "application/json" };
  const asking = request(`${user.url}/millrace/v1/tail`, { method: "POST", headers, agent: false });
  asking.end(JSON.stringify({ kind: "Channel", namespace: user.namespace, name, where }));
  defer(() => asking.destroy());
  const [response] = (await once(asking, "response")) as [IncomingMessage];
  await once(response, "readable");
  return response.on("error", () => {});
}
