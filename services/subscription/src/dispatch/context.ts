import type { Evaluator } from "@millrace/expressions";
import type { SecretFolder } from "@millrace/runtime";
import type { Acker, Mesh, PullBudget } from "@millrace/store";
import type { Observer } from "./observe/observer.ts";
import type { Leases } from "./guard/leases.ts";
import type { TokenCache } from "./transport/oauth2.ts";
import type { Sender } from "./transport/sender.ts";

/** What all the deliveries of one replica share. */
export interface DispatchContext extends Mesh {
  readonly sender: Sender;
  readonly acker: Acker;
  readonly budget: PullBudget;
  readonly leases: Leases;
  readonly secrets: SecretFolder;
  readonly tokens: TokenCache;
  readonly evaluator: Evaluator;
  readonly observe: Observer;
  /** Aborted when the time for a graceful stop has run out, and calls are broken off. */
  readonly stopDeadline: AbortSignal;
}
