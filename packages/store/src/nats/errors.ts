import { JetStreamApiError } from "@nats-io/jetstream";
import { errors } from "@nats-io/transport-node";

/** A compare-and-set failed, because someone else wrote first. Read again, and decide again. */
export class ConflictError extends Error {}

/** NATS cannot be reached, or did not answer in time. The request may still have taken effect. */
export class UnavailableError extends Error {}

/** This NATS, or what is stored in it, cannot be used. Trying again will not help. */
export class IncompatibleError extends Error {}

export const API_CODES = {
  noPeers: 10005,
  consumerStoreFailed: 10012,
  consumerNotFound: 10014,
  tooManyStreams: 10027,
  storageExhausted: 10023,
  accountExhausted: 10002,
  diskExhausted: 10047,
  messageTooLarge: 10054,
  messageDeleteFailed: 10057,
  messageNotFound: 10037,
  sequenceNotFound: 10043,
  streamNameInUse: 10058,
  streamNotFound: 10059,
  wrongLastSequence: 10071,
  storeFailed: 10077,
  headersTooLarge: 10097,
  consumerExists: 10148,
  idInFlight: 10158,
  writeInFlight: 10164,
} as const;

/** Turns the named JetStream errors into `undefined`. */
export async function ignoreErrors<T>(
  codes: readonly (keyof typeof API_CODES)[],
  request: Promise<T>,
): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (hasCode(error, ...codes)) return undefined;
    throw error;
  }
}

export function hasCode(error: unknown, ...codes: (keyof typeof API_CODES)[]): boolean {
  return error instanceof JetStreamApiError && codes.some((name) => API_CODES[name] === error.code);
}

/** Whether JetStream received the request and refused it, as opposed to being unavailable. */
export function isRefusal(error: unknown): error is Error {
  // "No peers" is not a refusal: it also comes from a cluster that is still forming.
  return (
    error instanceof JetStreamApiError && error.status !== 503 && error.code !== API_CODES.noPeers
  );
}

/** Whether NATS or JetStream is unreachable, or is electing a leader. */
export function isOutage(error: unknown): boolean {
  if (error instanceof JetStreamApiError) return error.status === 503;
  const outages = [UnavailableError, errors.TimeoutError, errors.RequestError];
  // nats.js wraps "no responders" in another error, whose cause is the request's error.
  const cause = error instanceof Error ? error.cause : undefined;
  return outages.some((outage) => error instanceof outage || cause instanceof outage);
}

export function isMissingStream(error: unknown): boolean {
  return hasCode(error, "streamNotFound");
}
