import type { Reach } from "@millrace/api";
import { age, printable } from "@millrace/model/text";
import { tellWrapped } from "../../../terminal/wrap.ts";
import { fullTime } from "../time-text.ts";

/** Without this, an event that is no longer kept would look like one that never came. */
export function tellReach({ keptSince, off }: Reach): void {
  if (off !== undefined) tellWrapped(`warning: ${printable(off)}`);
  if (keptSince === undefined) return;
  const when = `${fullTime(keptSince)} (${age(keptSince)} ago)`;
  tellWrapped(`warning: delivered events from before ${when} are no longer kept`);
}
