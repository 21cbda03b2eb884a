/** The methods that change when an event is delivered: again, sooner or never. */

import type * as api from "@millrace/api";
import type {
  CancelResult,
  ResendOptions,
  ResendResult,
  RetryResult,
  WaitingOptions,
} from "../client-types.ts";
import { ArgumentError } from "../errors.ts";
import { checkKeys, dryRunOf, periodOf, progressOf, runOf, stepOf, testsOf } from "./arguments.ts";
import type { Gateway } from "./gateway.ts";
import { presentLeft, presentReach } from "./present-run.ts";

const SHARED = ["step", "run", "where", "dryRun", "onProgress"] as const;

export async function resend(
  gateway: Gateway,
  target: string,
  options: ResendOptions,
): Promise<ResendResult> {
  checkKeys(options, [...SHARED, "since", "until", "rate", "resume", "onStart", "signal"]);
  const { resume, onStart, signal } = options;
  const command = { ...commandOf(gateway, target, options), ...periodOf(options) };
  if (!isNarrowed(command) && command.since === undefined && command.until === undefined) {
    throw new ArgumentError("say which events to resend: run, where, since or until");
  }
  const result = await gateway
    .apiUntil(signal)
    .resend(
      { ...command, rate: rateOf(options), resume },
      ({ token }) => onStart?.({ token }),
      progressOf(options),
    )
    .catch((error: unknown) => {
      signal?.throwIfAborted();
      throw error;
    });
  const { done: resent, sentBefore, left } = result;
  return { resent, sentBefore, left: presentLeft(left), ...presentReach(result) };
}

export async function retry(
  gateway: Gateway,
  target: string,
  options: WaitingOptions = {},
): Promise<RetryResult> {
  checkKeys(options, SHARED);
  const command = commandOf(gateway, target, options);
  const { done, left } = await gateway.api.retry(command, progressOf(options));
  return { retried: done, left: presentLeft(left) };
}

export async function cancel(
  gateway: Gateway,
  target: string,
  options: WaitingOptions,
): Promise<CancelResult> {
  checkKeys(options, SHARED);
  const command = commandOf(gateway, target, options);
  if (!isNarrowed(command)) throw new ArgumentError("say which events to cancel: where or run");
  const { done, left } = await gateway.api.cancel(command, progressOf(options));
  return { cancelled: done, left: presentLeft(left) };
}

export function commandOf(
  gateway: Gateway,
  target: string,
  options: WaitingOptions,
): api.WaitingCommand {
  return {
    ...gateway.nameOf(target),
    step: stepOf(options),
    run: runOf(options),
    where: testsOf(options.where),
    dryRun: dryRunOf(options),
  };
}

function isNarrowed({ run, where }: api.WaitingCommand): boolean {
  return run !== undefined || where.length > 0;
}

function rateOf({ rate }: ResendOptions): number | undefined {
  if (rate === undefined || (Number.isFinite(rate) && rate > 0)) return rate;
  throw new ArgumentError(`rate must be a number of events a second, above 0, not ${rate}`);
}
