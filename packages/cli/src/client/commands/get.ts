import type { Summary } from "@millrace/api";
import { readScope, readTarget } from "@millrace/operations";
import { print, printAs, tell } from "../../terminal/output.ts";
import { clientOf } from "../connect.ts";
import type { ListingFlags, StepFlags } from "../flags.ts";
import { summaryTable } from "../output/summary-table.ts";

export type GetFlags = ListingFlags & StepFlags;

export async function get(words: readonly string[], flags: GetFlags): Promise<void> {
  const client = clientOf(flags);
  const scope = readScope(words, flags);
  const { kind, namespace, name } = scope;
  const { step } = flags;
  const isOne =
    kind !== undefined && namespace !== undefined && name !== undefined && step === undefined;
  let summaries: readonly Summary[];
  if (isOne) summaries = [await client.summary({ kind, namespace, name })];
  else if (step === undefined) summaries = await client.summaries(scope);
  else summaries = (await client.describe({ ...readTarget(words, flags), step })).subscriptions;

  if (flags.output) {
    const items = summaries.map(objectOf);
    return printAs(flags.output, isOne ? items[0] : { apiVersion: "v1", kind: "List", items });
  }
  if (summaries.length === 0) {
    const where = namespace ? ` in namespace ${namespace}; -A looks in all of them` : "";
    return tell(`No resources${where}.`);
  }
  print(summaryTable(summaries, namespace === undefined));
}

function objectOf({ resource, scheduled }: Summary): object {
  if (scheduled === undefined) return resource;
  return { ...resource, status: { ...resource.status, scheduled } };
}
