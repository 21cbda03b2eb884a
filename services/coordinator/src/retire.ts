import { type Child, equalJson, retire } from "@millrace/model";
import { findChild, type WriteChild } from "./children.ts";

/**
 * The next step in retiring children. Channels go one at a time, front to back, so that each
 * drains into one that is still open. Subscriptions go last, because they do the draining.
 */
export function retirements(
  children: readonly Child[],
  frontToBack: readonly string[],
  force: boolean,
  now: string,
): WriteChild[] {
  const front = frontToBack
    .map((name) => findChild(children, "Channel", name))
    .find((channel) => channel !== undefined);
  const next = force || front === undefined ? children : [front];

  return next.flatMap((previous): WriteChild[] => {
    const child = retire(previous, now, force);
    return equalJson(child, previous) ? [] : [{ kind: "writeChild", child, previous }];
  });
}
