import type { DeadLetter, RunState, RunSummary } from "@millrace/api";
import { printable } from "@millrace/model/text";
import { qualifiedName, readScope, UsageError } from "@millrace/operations";
import { print, printJsonAs, printListAs } from "../../terminal/output.ts";
import { withProgress } from "../../terminal/progress.ts";
import { columnsOf, tellWrapped } from "../../terminal/wrap.ts";
import { clientOf } from "../connect.ts";
import { checkPeriod, type ListingFlags, type PeriodFlags, type RunFlags } from "../flags.ts";
import { tellReach } from "../output/history/reach-text.ts";
import { runJson, timelineJson } from "../output/history/run-json.ts";
import { runTable } from "../output/history/run-table.ts";
import { letterIdsIn } from "../output/history/timeline-advice.ts";
import { timelineText } from "../output/history/timeline-text.ts";
import { hintAtData } from "../output/where-hint.ts";

export interface HistoryFlags extends ListingFlags, RunFlags, PeriodFlags {
  readonly state?: RunState;
  readonly limit: number;
}

export async function history(words: readonly string[], flags: HistoryFlags): Promise<void> {
  if (flags.run === undefined) return listRuns(words, flags);
  if (words.length > 0) {
    throw new UsageError("--run shows a whole run, wherever it went; leave out KIND/NAME");
  }
  const client = clientOf(flags);
  const timeline = await client.timeline(flags.run);
  if (flags.output) return printJsonAs(flags.output, timelineJson(timeline));

  const ids = letterIdsIn(timeline);
  const letters: DeadLetter[] = [];
  if (ids.length > 0) await client.listDeadLetters({ ids }, (letter) => letters.push(letter));
  print(timelineText(timeline, columnsOf(process.stdout), letters));
}

async function listRuns(words: readonly string[], flags: HistoryFlags): Promise<void> {
  const { where, since, until, state, limit, output, allNamespaces = false } = flags;
  const scope = readScope(words, flags);
  const { kind, namespace, name } = scope;
  if (kind !== undefined && name === undefined) {
    throw new UsageError("name one resource as KIND/NAME, or none to search the whole namespace");
  }
  if (name !== undefined && allNamespaces) {
    throw new UsageError("a resource is in one namespace; name that with -n, and leave out -A");
  }
  checkPeriod(flags);

  const runs: RunSummary[] = [];
  const query = { ...scope, where, since, until, state, limit };
  const result = await withProgress("Searching", (onProgress) =>
    clientOf(flags).listRuns(query, (run) => runs.push(run), onProgress),
  );

  if (output) await printListAs(output, runs, runJson);
  else if (runs.length > 0) print(runTable(runs, allNamespaces, columnsOf(process.stdout)));
  else {
    const place = kind && namespace && name ? qualifiedName({ kind, namespace, name }) : undefined;
    tellWrapped(`No run found in ${printable(place ?? namespaceText(namespace))}.`);
  }
  if (runs.length === 0) hintAtData(where);
  tellReach(result);
  if (result.hasMore) {
    tellWrapped(`These are the newest ${runs.length}; --limit shows more, and --until older ones.`);
  }
  const [only, second] = runs;
  if (!output && only && !second) {
    tellWrapped(`For its timeline: \`millrace history --run ${printable(only.run)}\``);
  }
}

function namespaceText(namespace: string | undefined): string {
  return namespace === undefined ? "any namespace" : `the namespace ${namespace}`;
}
