import { type Explained, explanation } from "@millrace/model";
import { printable } from "@millrace/model/text";

/** Why one resource is not Ready, or not yet in effect. */
export interface Reason extends Explained {
  /** The resource's name, as it is shown. */
  readonly name: string;
}

const NAMES_SHOWN = 5;

/**
 * The lines to show for each reason. Resources that miss the same Endpoint share one entry, and each
 * suggested manifest is set out only once. `suggested` holds the manifests that were shown before,
 * and this function adds the new ones to it.
 */
export function explainOnce(reasons: readonly Reason[], suggested = new Set<string>()): string[][] {
  const groups = new Map<string, { names: string[]; reason: Reason }>();
  for (const reason of reasons) {
    const key = JSON.stringify(reason.suggestion ?? [reason.name, reason.message]);
    const group = groups.get(key) ?? { names: [], reason };
    group.names.push(printable(reason.name));
    groups.set(key, group);
  }

  return [...groups.values()].map(({ names, reason }) => {
    const { suggestion } = reason;
    if (suggestion) {
      const key = suggestion.manifest.join("\n");
      if (suggested.has(key))
        return [`${listed(names)}: ${printable(suggestion.problem)}; see above`];
      suggested.add(key);
    }
    const [headline = "", ...manifest] = explanation(reason);
    return [`${listed(names)}: ${headline}`, ...manifest];
  });
}

function listed(names: readonly string[]): string {
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : "";
  return names.slice(0, NAMES_SHOWN).join(", ") + more;
}
