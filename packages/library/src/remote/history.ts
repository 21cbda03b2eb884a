import { LARGEST_RUN_LIMIT, RUN_STATES, type RunState } from "@millrace/api";
import { DEFAULT_RUN_LIMIT } from "@millrace/operations";
import type {
  EraseChoice,
  EraseResult,
  Run,
  RunFilter,
  RunList,
  Timeline,
} from "../client-types.ts";
import { ArgumentError } from "../errors.ts";
import { checkKeys, dryRunOf, limitOf, periodOf, progressOf, runOf, testsOf } from "./arguments.ts";
import type { Gateway } from "./gateway.ts";
import { presentReach, presentRun, presentTimeline } from "./present-run.ts";

export async function history(gateway: Gateway, filter: RunFilter = {}): Promise<RunList> {
  checkKeys(filter, [
    "target",
    "allNamespaces",
    "where",
    "since",
    "until",
    "state",
    "limit",
    "onProgress",
  ]);
  const { target, allNamespaces } = filter;
  if (target !== undefined && allNamespaces) {
    throw new ArgumentError("a target is in the client's namespace; leave out allNamespaces");
  }
  const query = {
    ...(target === undefined ? namespaceOf(gateway, filter) : gateway.nameOf(target)),
    ...periodOf(filter),
    where: testsOf(filter.where),
    state: stateOf(filter),
    limit: Math.min(limitOf(filter) ?? DEFAULT_RUN_LIMIT, LARGEST_RUN_LIMIT),
  };
  const runs: Run[] = [];
  const result = await gateway.api.listRuns(
    query,
    (run) => runs.push(presentRun(run)),
    progressOf(filter),
  );
  return { runs, hasMore: result.hasMore, ...presentReach(result) };
}

export async function timeline(gateway: Gateway, id: string): Promise<Timeline> {
  const run = runOf({ run: id });
  if (run === undefined) throw new ArgumentError("timeline needs the id of a run");
  return presentTimeline(await gateway.api.timeline(run));
}

export async function erase(gateway: Gateway, choice: EraseChoice): Promise<EraseResult> {
  checkKeys(choice, ["run", "where", "allNamespaces", "dryRun", "onProgress"]);
  const [run, where] = [runOf(choice), testsOf(choice.where)];
  if (run === undefined && where.length === 0) {
    throw new ArgumentError("say which runs to erase: where or run");
  }
  // An id names one run in the whole installation.
  const scope = run === undefined ? namespaceOf(gateway, choice) : {};
  const command = { ...scope, run, where, dryRun: dryRunOf(choice) };
  const { runs, events, deadLetters, keptSince } = await gateway.api.erase(
    command,
    progressOf(choice),
  );
  return { runs, events, deadLetters, ...presentReach({ keptSince }) };
}

function namespaceOf(
  { namespace }: Gateway,
  { allNamespaces }: Pick<RunFilter, "allNamespaces">,
): { readonly namespace?: string } {
  return allNamespaces === true ? {} : { namespace };
}

function stateOf({ state }: RunFilter): RunState | undefined {
  if (state === undefined || RUN_STATES.includes(state)) return state;
  throw new ArgumentError(`"${state}" is not a state; there are ${RUN_STATES.join(", ")}`);
}
