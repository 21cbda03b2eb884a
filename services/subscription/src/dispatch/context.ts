import type { Mesh, PullBudget, Acker } from "@millrace/store";
import type { Sender } from "./transport/sender.ts";
import type { Observer } from "../observe/observer.ts";
import type { Leases } from "./guard/leases.ts";
import type { SecretFolder } from "./secrets/folder.ts";

/** What all the deliveries of one replica share. */
export interface DispatchContext extends Mesh {
  readonly sender: Sender;
  readonly acker: Acker;
  readonly budget: PullBudget;
  readonly leases: Leases;
  readonly secrets: SecretFolder;
  readonly observe: Observer;
  /** Aborted when the time for a graceful stop has run out, and calls are broken off. */
  readonly cutOff: AbortSignal;
}
