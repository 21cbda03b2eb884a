import type { Mesh, PullBudget, Receipts } from "@millrace/store";
import type { Courier } from "./calling/courier.ts";
import type { Observer } from "./watching/observer.ts";
import type { Leads } from "./pacing/leads.ts";
import type { SecretFolder } from "./secrets/folder.ts";

/** What all the deliveries of one replica share. */
export interface Depot extends Mesh {
  readonly courier: Courier;
  readonly receipts: Receipts;
  readonly budget: PullBudget;
  readonly leads: Leads;
  readonly secrets: SecretFolder;
  readonly observe: Observer;
  /** Aborted when the time for a graceful stop has run out, and calls are broken off. */
  readonly cutOff: AbortSignal;
}
