import { ApiError, type Caller, type Right, RIGHTS_OF, ROLES } from "@millrace/api";

/** Refuses a known token for its role, its namespaces or its addresses. Nothing else throws it. */
export class AccessDenied extends ApiError {
  constructor({ name }: Caller, problem: string) {
    super(403, `the token ${name} ${problem}`);
  }
}

export function checkRight(caller: Caller, right: Right): void {
  if (RIGHTS_OF[caller.role].includes(right)) return;
  const enough = ROLES.filter((role) => RIGHTS_OF[role].includes(right));
  const needed = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(enough);
  throw new AccessDenied(caller, `has the role ${caller.role}, and this needs ${needed}`);
}
