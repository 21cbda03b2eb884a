import type { AttemptReport, DeliveryReport, Timeline } from "@millrace/api";

export interface PlacedAttempt {
  readonly delivery: DeliveryReport;
  readonly attempt: AttemptReport;
}

/** Leaves out the record of a dead letter that was made with no call, since nothing was tried. */
export function attemptsAt({ attempts }: DeliveryReport): AttemptReport[] {
  return attempts.filter(({ number }) => number > 0);
}

/** All the attempts of a run, in the order in which they began. */
export function attemptsOf({ deliveries }: Timeline): PlacedAttempt[] {
  return deliveries
    .flatMap((delivery) => attemptsAt(delivery).map((attempt) => ({ delivery, attempt })))
    .toSorted((a, b) => Date.parse(a.attempt.time) - Date.parse(b.attempt.time));
}
