/** How far the gateway's clock is ahead of the browser's. */
let skewMs = 0;

/** A `Date` header has whole seconds and arrives late, so a smaller change is only noise. */
const NOISE_MS = 1_500;

/** Updates the clock skew from the `Date` header of a response that has just arrived. */
export function noteServerDate(header: string | null): void {
  // The header is rounded down, so it is on average half a second behind.
  const measuredMs = Date.parse(header ?? "") + 500 - Date.now();
  if (Math.abs(measuredMs - skewMs) > NOISE_MS) skewMs = measuredMs;
}

/**
 * The gateway's time. Ages are measured from its timestamps, so the browser's clock must not count.
 */
export function serverNow(): number {
  return Date.now() + skewMs;
}
