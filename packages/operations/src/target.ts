import type { Scope, Target } from "@millrace/api";
import { ALL_KINDS, displayName, findKind, type ResourceName } from "@millrace/model";
import { printable } from "@millrace/model/text";
import { UsageError } from "./user-error.ts";

/** Where to look for the resources that a user names. */
interface NamespaceChoice {
  readonly namespace: string;
  readonly allNamespaces?: boolean;
}

/** Reads `KIND`, `KIND/NAME` or `KIND NAME`. */
export function readScope(words: readonly string[], choice: NamespaceChoice): Scope {
  const namespace = choice.allNamespaces ? undefined : choice.namespace;
  const [word, name, ...rest] = words.flatMap((each) => each.split("/"));
  if (word === undefined || (word === "all" && name === undefined)) return { namespace };
  if (rest.length > 0 || name === "") {
    throw new UsageError(`"${words.join(" ")}" must name one resource, such as sequence/orders`);
  }

  const kind = findKind(word)?.kind;
  if (kind === undefined) {
    const kinds = ALL_KINDS.join(", ").toLowerCase();
    const example = name === undefined ? `, as in sequence/${word}` : "";
    throw new UsageError(
      `"${word}" is not a kind; write KIND/NAME${example}. The kinds are ${kinds}`,
    );
  }
  return { kind, namespace, name };
}

export function readTarget(words: readonly string[], choice: NamespaceChoice): ResourceName {
  const { kind, name } = readScope(words, choice);
  if (kind === undefined || name === undefined) {
    throw new UsageError("name one resource as KIND/NAME, such as sequence/orders");
  }
  return { kind, namespace: choice.namespace, name };
}

/** The arguments that name a target on the command line, such as `sequence/orders -n shop`. */
export function targetArgs({ step, ...name }: Target): string {
  const namespace = name.namespace === "default" ? "" : ` -n ${name.namespace}`;
  return displayName(name) + namespace + (step === undefined ? "" : ` --step ${printable(step)}`);
}

/** Such as `sequence/orders in shop`. The default namespace is left out. */
export function qualifiedName(name: ResourceName): string {
  const shown = displayName(name);
  return name.namespace === "default" ? shown : `${shown} in ${name.namespace}`;
}
