import { normalizeCall } from "../../manifest/normalize/call.ts";
import { normalizeDelivery, warnOfIdleOnNoReply } from "../../manifest/normalize/delivery.ts";
import { normalizeDestination } from "../../manifest/normalize/destination.ts";
import { normalizeFlow } from "../../manifest/normalize/flow.ts";
import { at, type Site, warnOfIgnored } from "../../manifest/normalize/warnings.ts";
import type { WrittenSequence } from "./schema.ts";
import type { SequenceSpec, Step } from "./spec.ts";

function normalizeStep(written: WrittenSequence["steps"][number], site: Site): Step {
  const { name, subscriber, audience } = written;
  if (subscriber !== undefined) warnOfIgnored({ audience }, site);
  const target =
    subscriber === undefined
      ? normalizeDestination(written, site)
      : normalizeDestination(subscriber, at(site, "subscriber"));
  const delivery = normalizeDelivery(written.delivery, at(site, "delivery"));
  return { name, ...target, ...normalizeCall(written, site), delivery };
}

export function normalizeSequence(written: WrittenSequence, site: Site): SequenceSpec {
  const steps = written.steps.map((each, index) => normalizeStep(each, at(site, "steps", index)));
  const spec = { steps, ...normalizeFlow(written, site) };
  if (spec.reply === undefined) {
    warnOfIdleOnNoReply(steps.at(-1)?.delivery, at(site, "steps", steps.length - 1));
  }
  return spec;
}
