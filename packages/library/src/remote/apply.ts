import type * as api from "@millrace/api";
import { nameOf, parseSelector, type ResourceName, type Selector } from "@millrace/model";
import type { Diagnostic } from "@millrace/model/manifest";
import { findSurplus, planRemoval, removeAll } from "@millrace/operations";
import {
  previewApply,
  problemsIn,
  type Storable,
  strictFailure,
} from "@millrace/operations/manifests";
import type { ApplyOptions, ApplyResult, Manifests } from "../client-types.ts";
import { ArgumentError } from "../errors.ts";
import { checkKeys, dryRunOf, switchOf, timeoutOf } from "./arguments.ts";
import type { Gateway } from "./gateway.ts";
import { loadManifests, presentDiagnostic, refusal, refuseErrors } from "./manifests.ts";
import { presentName } from "./present.ts";

/** Changes the manifests after they are checked, and before they are stored. */
export type Amend = (manifests: readonly Storable[]) => Promise<readonly Storable[]>;

export async function apply(
  gateway: Gateway,
  sources: Manifests | readonly Manifests[],
  options: ApplyOptions = {},
  amend?: Amend,
): Promise<ApplyResult> {
  checkKeys(options, ["wait", "dryRun", "strict", "prune", "force", "timeoutMs"]);
  const { wait = true } = options;
  const dryRun = dryRunOf(options);
  const strict = switchOf("strict", options.strict);
  const force = switchOf("force", options.force);
  const selector = selectorOf(options);
  const timeoutMs = timeoutOf(options);

  const loaded = await loadManifests(sources, gateway.namespace, "apply");
  const located = (await amend?.(loaded.manifests)) ?? loaded.manifests;
  const manifests = located.map(({ manifest }) => manifest);
  const placeErrors = (error: unknown): never => {
    refuseErrors(problemsIn(error, located), "apply");
    throw error;
  };

  // The deletions are checked before anything is stored, so that a refusal changes nothing.
  const surplus = selector
    ? await findSurplus(gateway.api, manifests.map(nameOf), selector, gateway.namespace)
    : [];
  const { present: pruned } = await planRemoval(gateway.api, surplus, force);

  if (dryRun || strict) {
    const preview = await previewApply(gateway.api, located, { pruned, strict }).catch(placeErrors);
    const warnings = [...loaded.warnings, ...preview.warnings];
    if (strict && warnings.length > 0) throw refusal(strictFailure(warnings), warnings, "apply");
    if (dryRun) return resultOf(preview.applied, warnings, selector && { pruned, held: [] });
  }

  const sinceMs = performance.now();
  const applied = await gateway.api.apply({ manifests }).catch(placeErrors);
  // What replaces a pruned resource must be in effect first, or events would fall between the two.
  if (wait || pruned.length > 0) await gateway.awaitEffect(applied, timeoutMs, sinceMs);
  const held = await removeAll(gateway.api, pruned, { force, timeoutMs });
  return resultOf(applied, loaded.warnings, selector && { pruned, held });
}

function selectorOf({ prune }: ApplyOptions): Selector | undefined {
  if (prune === undefined) return undefined;
  const selector = typeof prune === "string" ? parseSelector(prune) : undefined;
  if (selector) return selector;
  throw new ArgumentError('prune must be a label selector, such as "app=shop" or "tier in (a,b)"');
}

interface Pruning {
  readonly pruned: readonly ResourceName[];
  readonly held: readonly string[];
}

function resultOf(
  applied: readonly api.Applied[],
  warnings: readonly Diagnostic[],
  pruning: Pruning | undefined,
): ApplyResult {
  return {
    resources: applied.map((each) => ({ ...presentName(each), action: each.action })),
    warnings: warnings.map(presentDiagnostic),
    ...(pruning && {
      pruned: { deleted: pruning.pruned.map(presentName), warnings: pruning.held },
    }),
  };
}
