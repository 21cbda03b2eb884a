import { explanation } from "@millrace/model";
import { printable } from "@millrace/model/text";

export interface Reason {
  /** Of the resource, as it is shown. */
  readonly name: string;
  readonly message: string;
}

const NAMES_SHOWN = 5;

/**
 * The lines of each reason. Resources that miss the same Endpoint share theirs, and its manifest is
 * set out only once: `suggested` holds those that have been, and gains the new ones.
 */
export function explainOnce(reasons: readonly Reason[], suggested = new Set<string>()): string[][] {
  const groups = new Map<string, { names: string[]; message: string }>();
  for (const { name, message } of reasons) {
    const key = explanation(message).length > 1 ? message : `${name}: ${message}`;
    const group = groups.get(key) ?? { names: [], message };
    group.names.push(printable(name));
    groups.set(key, group);
  }

  return [...groups.values()].map(({ names, message }) => {
    const [lead = "", ...manifest] = explanation(message);
    const isRepeat = manifest.length > 0 && suggested.has(manifest.join());
    suggested.add(manifest.join());
    if (!isRepeat) return [`${listed(names)}: ${lead}`, ...manifest];
    return [`${listed(names)}: ${lead.replace(/(?:, nor .*)?; apply:$/, "; see above")}`];
  });
}

function listed(names: readonly string[]): string {
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : "";
  return names.slice(0, NAMES_SHOWN).join(", ") + more;
}
