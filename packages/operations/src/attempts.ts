import type { AttemptReport, DeliveryReport, Timeline } from "@millrace/api";

export interface PlacedAttempt {
  readonly delivery: DeliveryReport;
  readonly attempt: AttemptReport;
}

/**
 * Leaves out the record of a dead letter that was made with no call, since nothing was tried. The
 * letter of an undo that failed has such a record too, and goes with that undo's last attempt.
 */
export function attemptsAt({ attempts }: DeliveryReport): AttemptReport[] {
  const made = attempts.filter(({ number }) => number > 0);
  for (const { number, call, deadLetter } of attempts) {
    if (number > 0 || deadLetter === undefined) continue;
    const index = made.findLastIndex((each) => each.call === call);
    const last = made[index];
    if (last) made[index] = { ...last, outcome: "dead", deadLetter };
  }
  return made;
}

/** All the attempts of a run, in the order in which they began. */
export function attemptsOf({ deliveries }: Timeline): PlacedAttempt[] {
  return deliveries
    .flatMap((delivery) => attemptsAt(delivery).map((attempt) => ({ delivery, attempt })))
    .toSorted((a, b) => Date.parse(a.attempt.time) - Date.parse(b.attempt.time));
}
