/** How far the gateway's clock is ahead of the browser's. */
let skewMs = 0;

/** A `Date` header has whole seconds and takes time to come, so a smaller change is only noise. */
const NOISE_MS = 1_500;

/** Takes the `Date` header of an answer that has just come. */
export function noteServerDate(header: string | null): void {
  // The header is rounded down, so it is on average half a second behind.
  const measuredMs = Date.parse(header ?? "") + 500 - Date.now();
  if (Math.abs(measuredMs - skewMs) > NOISE_MS) skewMs = measuredMs;
}

/** The gateway's time. Ages count from times that it wrote, so a wrong clock here must not matter. */
export function serverNow(): number {
  return Date.now() + skewMs;
}
