import { LAST_HOP } from "@millrace/model";
import { finalSetback, type Setback } from "./calling/verdict.ts";

const LOOPING = `the event has been through ${LAST_HOP} deliveries, so it is taken to be in a loop`;

/** This is asked first, because a message that cannot be read can loop too, through a sink. */
export function checkHops(hop: number, destination: string): Setback | undefined {
  return hop > LAST_HOP ? finalSetback("loop", destination, 508, LOOPING) : undefined;
}
