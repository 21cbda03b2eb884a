import type { DeadLetter, DeliveryReport, Timeline } from "@millrace/api";
import { printable } from "@millrace/model/text";
import { targetArgs } from "@millrace/operations";
import type { Advice } from "../advice-text.ts";
import { adviceOnLetter } from "../undo-text.ts";

/** A run that fans out can be held in many places, and the commands for each look alike. */
const PLACES_ADVISED = 3;
const UNFINISHED = ["waiting", "inProgress", "retrying", "scheduled"];

/** The dead letters whose state decides the advice. Those of failed undos may be gone by now. */
export function letterIdsIn({ deliveries }: Timeline): string[] {
  return deliveries.flatMap(({ attempts, deadLetter }) => [
    ...attempts.flatMap((attempt) => attempt.deadLetter ?? []),
    ...(deadLetter?.state === "stored" ? [deadLetter.id] : []),
  ]);
}

/** The commands that help a run on, or for one that has ended, the command that repeats its end. */
export function adviceOn({ run, deliveries }: Timeline, letters: readonly DeadLetter[]): Advice[] {
  const only = `--run ${printable(run)}`;
  const open = deliveries
    .flatMap((each, index) => [
      ...failedUndosAt(each, letters).map(adviceOnLetter),
      isRunAgain(each, deliveries.slice(index + 1)) ? [] : adviceAt(each, only, letters),
    ])
    .filter(({ length }) => length > 0);
  if (open.length > 0) return open.slice(0, PLACES_ADVISED).flat();

  // To repeat one step of a run that was undone would go on without the calls before it.
  if (deliveries.some(({ state }) => state === "undone")) return [];
  const last = deliveries.findLast(
    ({ state, target, eventJson }) =>
      (state === "delivered" || state === "stopped") && target && eventJson !== undefined,
  );
  if (last?.target === undefined) return [];
  return [["Send it again:", `millrace resend ${targetArgs(last.target)} ${only}`]];
}

function failedUndosAt({ attempts }: DeliveryReport, letters: readonly DeadLetter[]): DeadLetter[] {
  return letters.filter(({ id }) => attempts.some(({ deadLetter }) => deadLetter === id));
}

/** The letter of an undone run stays after a resend, and must not prompt another. */
function isRunAgain({ state, flow }: DeliveryReport, later: readonly DeliveryReport[]): boolean {
  return state === "undone" && later.some((each) => each.via === "resend" && each.flow === flow);
}

function adviceAt(
  delivery: DeliveryReport,
  only: string,
  letters: readonly DeadLetter[],
): Advice[] {
  const { state, isPaused, deadLetter, schedule, target } = delivery;
  if (deadLetter?.state === "stored") {
    const { id } = deadLetter;
    const letter = letters.find((each) => each.id === id);
    return [
      ["See the dead letter:", `millrace dead show --id ${printable(id)}`],
      ...adviceOnLetter(letter ?? { id, undo: state === "undone" ? state : undefined }),
    ];
  }
  if (target === undefined || !UNFINISHED.includes(state)) return [];
  const place = targetArgs(target);
  const giveUp: Advice = ["Give it up:", `millrace cancel ${place} ${only}`];
  if (state === "scheduled" && !isPaused) {
    const purpose = schedule?.awaits === undefined ? "End the wait now:" : "Time it out now:";
    return [[purpose, `millrace retry ${place} ${only}`], giveUp];
  }
  // The pause may be on the step, its flow or its Channel, and `describe` knows which to resume.
  const next: Advice =
    state === "retrying" && !isPaused
      ? ["Try again now:", `millrace retry ${place} ${only}`]
      : ["See what holds it:", `millrace describe ${place}`];
  return [next, giveUp];
}
