/** What is said about a manifest whose kind Millrace does not run. */

import type { Fields } from "../../manifest/fields.ts";
import { describeSink } from "./sink-binding.ts";

const NOT_RUN = "Millrace does not run this kind";

export function whySkipped(kind: string, document: Fields, defaultNamespace: string): string {
  const sink = kind === "SinkBinding" ? describeSink(document, defaultNamespace) : undefined;
  return sink === undefined ? NOT_RUN : `${NOT_RUN}; its sink is ${sink}`;
}

/** What the user must do by hand because the manifest is skipped, if anything. */
export function adviceOnSkipped({ kind }: Fields): string | undefined {
  if (kind !== "SinkBinding") return undefined;
  return "set K_SINK by hand in the workload's environment, to the address of the binding's sink";
}
