import { normalizeCall } from "../../manifest/normalize/call.ts";
import { normalizeDelivery, warnOfIdleOnNoReply } from "../../manifest/normalize/delivery.ts";
import {
  normalizeDestination,
  normalizeOptionalDestination,
} from "../../manifest/normalize/destination.ts";
import { normalizeFlow } from "../../manifest/normalize/flow.ts";
import { at, type Site } from "../../manifest/normalize/warnings.ts";
import type { WrittenParallel } from "./schema.ts";
import type { Branch, ParallelSpec } from "./spec.ts";

function normalizeBranch(written: WrittenParallel["branches"][number], site: Site): Branch {
  return {
    name: written.name,
    filter: normalizeOptionalDestination(written.filter, at(site, "filter")),
    subscriber: normalizeDestination(written.subscriber, at(site, "subscriber")),
    ...normalizeCall(written, site),
    reply: normalizeOptionalDestination(written.reply, at(site, "reply")),
    delivery: normalizeDelivery(written.delivery, at(site, "delivery")),
  };
}

export function normalizeParallel(written: WrittenParallel, site: Site): ParallelSpec {
  const branches = written.branches.map((each, index) =>
    normalizeBranch(each, at(site, "branches", index)),
  );
  const spec = { branches, ...normalizeFlow(written, site) };
  for (const [index, { reply = spec.reply, delivery: policy }] of branches.entries()) {
    if (reply === undefined) warnOfIdleOnNoReply(policy, at(site, "branches", index));
  }
  return spec;
}
