import type { Left } from "@millrace/api";
import { count, printable } from "@millrace/model/text";

/** A line for each group of events that a command did not change. */
export function leftText(left: Left, participle: string): string {
  return left
    .map((group) => `${count(group.count, "event")} not ${participle}: ${printable(group.cause)}`)
    .join("\n");
}
