import { apiVersionOf } from "../spellings.ts";

/** Kinds that Knative once had, each with the words that describe what replaced it. */
const SUCCESSORS = new Map([
  ["Choice", `"Parallel", in ${apiVersionOf("Parallel")}, with "branches" for "cases"`],
  ["CronJobSource", `"PingSource", in ${apiVersionOf("PingSource")}`],
]);

export function successorOf(kind: string, group: string): string | undefined {
  return group.endsWith(".knative.dev") ? SUCCESSORS.get(kind) : undefined;
}
