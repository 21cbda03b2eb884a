import { LAST_HOP } from "@millrace/model";
import { finalFailure, type SendFailure } from "./send-failure.ts";

const LOOPING = `the event has been through ${LAST_HOP} deliveries, so it is taken to be in a loop`;

/** Check this before anything else, because even a malformed message can loop, through a sink. */
export function checkHopLimit(hop: number, destination: string): SendFailure | undefined {
  return hop > LAST_HOP ? finalFailure("loop", destination, 508, LOOPING) : undefined;
}
