import { LAST_HOP } from "@millrace/model";
import { finalFailure, type SendFailure } from "./decide-retry.ts";

const LOOPING = `the event has been through ${LAST_HOP} deliveries, so it is taken to be in a loop`;

/** This is asked first, because a message that cannot be read can loop too, through a sink. */
export function checkHops(hop: number, destination: string): SendFailure | undefined {
  return hop > LAST_HOP ? finalFailure("loop", destination, 508, LOOPING) : undefined;
}
