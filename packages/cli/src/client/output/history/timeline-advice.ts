import type { DeliveryReport, Timeline } from "@millrace/api";
import { printable } from "@millrace/model/text";
import { targetArgs } from "@millrace/operations";
import type { Advice } from "../advice-text.ts";

/** A run that fans out can be held in many places, and the commands for each look alike. */
const PLACES_ADVISED = 3;

/** The commands that help a run on, or for one that has ended, the command that repeats its end. */
export function adviceOn({ run, deliveries }: Timeline): Advice[] {
  const only = `--run ${printable(run)}`;
  const open = deliveries.map((each) => adviceAt(each, only)).filter(({ length }) => length > 0);
  if (open.length > 0) return open.slice(0, PLACES_ADVISED).flat();

  const last = deliveries.findLast(
    ({ state, target, eventJson }) =>
      (state === "delivered" || state === "stopped") && target && eventJson !== undefined,
  );
  if (last?.target === undefined) return [];
  return [["Send it again:", `millrace resend ${targetArgs(last.target)} ${only}`]];
}

function adviceAt({ state, isPaused, deadLetter, target }: DeliveryReport, only: string): Advice[] {
  if (deadLetter?.state === "stored") {
    const id = printable(deadLetter.id);
    return [
      ["See the dead letter:", `millrace dead show --id ${id}`],
      ["Once the cause is fixed:", `millrace dead replay --id ${id}`],
    ];
  }
  if (target === undefined || !["waiting", "inProgress", "retrying"].includes(state)) return [];
  const place = targetArgs(target);
  // The pause may be on the step, its flow or its Channel, and `describe` knows which to resume.
  const next: Advice =
    state === "retrying" && !isPaused
      ? ["Try again now:", `millrace retry ${place} ${only}`]
      : ["See what holds it:", `millrace describe ${place}`];
  return [next, ["Give it up:", `millrace cancel ${place} ${only}`]];
}
