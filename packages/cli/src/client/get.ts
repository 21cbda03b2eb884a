import { type Summary } from "@millrace/api";
import { conditionOf, displayName, isReady, nameOf } from "@millrace/model";
import { print, printAs, tell } from "../terminal/output.ts";
import { bad, good, warn } from "../terminal/style.ts";
import { table } from "../terminal/table.ts";
import { age } from "../terminal/text.ts";
import { explanation } from "./explanation.ts";
import { clientOf, type ListingFlags, located, readScope } from "./target.ts";

export async function get(words: readonly string[], flags: ListingFlags): Promise<void> {
  const client = clientOf(flags);
  const scope = readScope(words, flags);
  const { kind, namespace, name } = scope;
  const isOne = kind !== undefined && namespace !== undefined && name !== undefined;
  const summaries = isOne
    ? [await client.summary({ kind, namespace, name })]
    : await client.summaries(scope);

  if (flags.output) {
    const items = summaries.map(({ resource }) => resource);
    return printAs(flags.output, isOne ? items[0] : { apiVersion: "v1", kind: "List", items });
  }
  if (summaries.length === 0) {
    const where = namespace ? ` in namespace ${namespace}; -A looks in all of them` : "";
    return tell(`No resources${where}.`);
  }
  print(summaryTable(summaries, namespace === undefined));
}

/** Under the table, each resource that is not Ready says why. */
export function summaryTable(summaries: readonly Summary[], withNamespace: boolean): string {
  const heads = ["NAMESPACE", "NAME", "READY", "REASON", "BACKLOG", "DEAD", "AGE"];
  const shown = (cells: readonly string[]): string[] => cells.slice(withNamespace ? 0 : 1);
  const rows = summaries.map((summary) => shown(rowOf(summary)));
  const reasons = summaries
    .filter(({ resource }) => !isReady(resource.status))
    .map(({ resource }) => {
      const message = conditionOf(resource.status, "Ready")?.message ?? "";
      return `${located(nameOf(resource))}: ${explanation(message).join("\n")}`;
    });
  return [table(shown(heads), rows), ...(reasons.length > 0 ? ["", ...reasons] : [])].join("\n");
}

function rowOf({ resource, backlog, deadLetters }: Summary): string[] {
  const { status = "Unknown", reason = "-" } = conditionOf(resource.status, "Ready") ?? {};
  const colour = { True: good, False: bad, Unknown: warn }[status];
  const amount = (value: number, alarm: typeof bad): string => {
    if (resource.kind === "Endpoint") return "-";
    return value === 0 ? "0" : alarm(String(value));
  };
  return [
    resource.metadata.namespace,
    displayName(nameOf(resource)),
    colour(status),
    reason,
    amount(backlog, warn),
    amount(deadLetters, bad),
    age(resource.metadata.creationTimestamp),
  ];
}
