import type { Mesh, Service } from "@millrace/store";
import { startSubscriptionActors } from "./actor/actors.ts";
import { Dispatcher, type DispatchOptions } from "./dispatch/dispatcher.ts";

export { decideSubscription } from "./actor/decide.ts";
export { admit } from "./dispatch/fence.ts";
export type { DispatchOptions };

export function startSubscriptionService(mesh: Mesh, options: DispatchOptions): Service {
  const parts = [startSubscriptionActors(mesh), new Dispatcher(mesh, options)];
  return {
    async stop() {
      await Promise.all(parts.map((part) => part.stop()));
    },
  };
}
