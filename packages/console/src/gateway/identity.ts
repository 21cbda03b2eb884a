import type { Identity, Right } from "@millrace/api";
import { Cell, useCell } from "../state/cell.ts";

/** Who the gateway takes this page for. It is unset until the gateway has said, and while locked. */
export const identity = new Cell<Identity | undefined>(undefined);

/**
 * Whether to offer what needs this right. The gateway decides each request all the same. Namespaces
 * need no test here, since the gateway shows a token nothing outside its own.
 */
export function useRight(right: Right): boolean {
  return useCell(identity)?.rights.includes(right) ?? false;
}
