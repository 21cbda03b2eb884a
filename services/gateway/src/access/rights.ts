import {
  ApiError,
  type Caller,
  mayUseNamespace,
  type Right,
  RIGHTS_OF,
  ROLES,
} from "@millrace/api";
import type { ResourceName } from "@millrace/model";
import { addressOf } from "./tokens/entries.ts";

/** Refuses a known token for its role, its namespaces or its addresses. Nothing else throws it. */
export class AccessDenied extends ApiError {
  constructor({ name }: Caller, problem: string) {
    super(403, `the token ${name} ${problem}`);
  }
}

export function checkRight(caller: Caller, right: Right): void {
  if (RIGHTS_OF[caller.role].includes(right)) return;
  const enough = ROLES.filter((role) => RIGHTS_OF[role].includes(right));
  const needed = enough.join(", ").replace(/, (\w+)$/, " or $1");
  throw new AccessDenied(caller, `has the role ${caller.role}, and this needs ${needed}`);
}

/** `namespace` is undefined for a request that is about all of them. */
export function checkNamespace(caller: Caller, namespace: string | undefined): void {
  const { namespaces } = caller;
  if (namespaces === undefined) return;
  if (namespace !== undefined && mayUseNamespace(caller, namespace)) return;
  const noun = namespaces.length > 1 ? "namespaces" : "namespace";
  const asked = namespace === undefined ? "is not limited to one" : "is for another";
  throw new AccessDenied(
    caller,
    `is limited to the ${noun} ${namespaces.join(", ")}, and this request ${asked}; name one, as with -n ${namespaces[0]}`,
  );
}

export function checkAddress(caller: Caller, to: ResourceName): void {
  checkNamespace(caller, to.namespace);
  if (caller.to === undefined || caller.to.includes(addressOf(to))) return;
  throw new AccessDenied(caller, `may send only to ${caller.to.join(", ")}`);
}

/** Whether a token, as it is now, may still use the control API in every way that it could. */
export function covers(now: Caller, before: Caller): boolean {
  const hasRights = RIGHTS_OF[before.role].every((right) => RIGHTS_OF[now.role].includes(right));
  const hasNamespaces =
    before.namespaces?.every((namespace) => mayUseNamespace(now, namespace)) ??
    now.namespaces === undefined;
  return hasRights && hasNamespaces;
}
