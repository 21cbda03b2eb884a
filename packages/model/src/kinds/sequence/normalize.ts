import { normalizeCall } from "../../manifest/normalize/call.ts";
import { normalizeDelivery, warnOfIdleOnNoReply } from "../../manifest/normalize/delivery.ts";
import { normalizeOptionalDestination } from "../../manifest/normalize/destination.ts";
import { normalizeFlow } from "../../manifest/normalize/flow.ts";
import { at, type Site, warn, warnOfIgnored } from "../../manifest/normalize/warnings.ts";
import type { WrittenDelivery } from "../../manifest/schema/delivery.ts";
import type { DeliverySpec } from "../../policy/spec.ts";
import type { ParallelCall, UndoSpec } from "../../policy/task.ts";
import type { WrittenSequence } from "./schema.ts";
import type { SequenceSpec, Step } from "./spec.ts";
import { hasUndo } from "./step.ts";

type WrittenStep = WrittenSequence["steps"][number];
type DeliveryField = keyof WrittenDelivery;

/** A step makes one dead letter and passes on one event, however many calls it makes. */
const STEP_ONLY: readonly DeliveryField[] = ["deadLetterSink", "ordered", "onNoReply"];

function normalizeInnerDelivery(
  written: WrittenDelivery | undefined,
  idle: readonly DeliveryField[],
  site: Site,
): DeliverySpec | undefined {
  for (const field of idle.filter((each) => written?.[each] !== undefined)) {
    warn(at(site, "delivery", field), "has no effect here; it can be set on the step");
  }
  const kept = Object.entries(written ?? {}).filter(
    ([name]) => !idle.some((each) => each === name),
  );
  return written && Object.fromEntries(kept);
}

function normalizeUndo(written: WrittenStep["undo"], site: Site): UndoSpec | undefined {
  if (written === undefined) return undefined;
  normalizeCall(written, site);
  return {
    ...normalizeOptionalDestination(written, site),
    request: written.request,
    delivery: normalizeInnerDelivery(written.delivery, STEP_ONLY, site),
  };
}

function normalizeParallelCall(
  written: NonNullable<WrittenStep["parallel"]>[number],
  site: Site,
): ParallelCall {
  return {
    name: written.name,
    ...normalizeOptionalDestination(written, site),
    ...normalizeCall({ ...written, delivery: undefined }, site),
    undo: normalizeUndo(written.undo, at(site, "undo")),
    delivery: normalizeInnerDelivery(written.delivery, STEP_ONLY, site),
  };
}

function normalizeStep(written: WrittenStep, site: Site): Step {
  const { name, subscriber, audience, delay, until, waitFor, forEach, concurrency } = written;
  if (subscriber !== undefined) warnOfIgnored({ audience }, site);
  const target =
    subscriber === undefined
      ? normalizeOptionalDestination(written, site)
      : normalizeOptionalDestination(subscriber, at(site, "subscriber"));
  const delivery = normalizeDelivery(written.delivery, at(site, "delivery"));
  return {
    name,
    delay,
    until,
    waitFor: waitFor && { ...waitFor, timeout: waitFor.timeout ?? "" },
    parallel: written.parallel?.map((call, index) =>
      normalizeParallelCall(call, at(site, "parallel", index)),
    ),
    forEach,
    concurrency,
    ...target,
    ...normalizeCall(written, site),
    undo: normalizeUndo(written.undo, at(site, "undo")),
    onFailure: written.onFailure,
    delivery,
  };
}

export function normalizeSequence(written: WrittenSequence, site: Site): SequenceSpec {
  const steps = written.steps.map((each, index) => normalizeStep(each, at(site, "steps", index)));
  const spec = { steps, ...normalizeFlow(written, site), onFailure: written.onFailure };
  if (spec.reply === undefined) {
    warnOfIdleOnNoReply(steps.at(-1)?.delivery, at(site, "steps", steps.length - 1));
  }
  if (!steps.some(hasUndo)) warnOfIdleOnFailure(spec, site);
  return spec;
}

function warnOfIdleOnFailure({ steps, onFailure }: SequenceSpec, site: Site): void {
  const problem = 'has no effect, since no call has an "undo"';
  if (onFailure === "undo") warn(at(site, "onFailure"), problem);
  for (const [index, step] of steps.entries()) {
    if (step.onFailure === "undo") warn(at(site, "steps", index, "onFailure"), problem);
  }
}
