import { cesqlWarning, type FilterExpression } from "@millrace/events/filter";
import { normalizeCall } from "../../manifest/normalize/call.ts";
import { normalizeDelivery } from "../../manifest/normalize/delivery.ts";
import { normalizeDestination } from "../../manifest/normalize/destination.ts";
import { at, type Site, warn } from "../../manifest/normalize/warnings.ts";
import type { WrittenDelivery } from "../../manifest/schema/delivery.ts";
import type { DeliverySpec } from "../../policy/spec.ts";
import type { WrittenTrigger } from "./schema.ts";
import type { TriggerSpec } from "./spec.ts";

export function normalizeTriggerDelivery(
  written: WrittenDelivery | undefined,
  site: Site,
): DeliverySpec | undefined {
  if ((written?.onNoReply ?? "stop") !== "stop") {
    warn(at(site, "onNoReply"), "has no effect, since a Trigger's subscriber need not reply");
  }
  return normalizeDelivery(written, site);
}

function warnOfPitfalls(expressions: readonly FilterExpression[] | undefined, site: Site): void {
  for (const [index, each] of expressions?.entries() ?? []) warnOfPitfall(each, at(site, index));
}

function warnOfStars(values: FilterExpression["exact"], site: Site, advice: string): void {
  for (const [name, value] of Object.entries(values ?? {})) {
    if (value.includes("*")) warn(at(site, name), `has a "*", which is no wildcard; ${advice}`);
  }
}

function warnOfPitfall(expression: FilterExpression, site: Site): void {
  const { exact, prefix, suffix, all, any, not, cesql } = expression;
  warnOfStars(exact, at(site, "exact"), 'use "prefix" or "suffix", without it');
  warnOfStars(prefix, at(site, "prefix"), "leave it out");
  warnOfStars(suffix, at(site, "suffix"), "leave it out");
  warnOfPitfalls(all, at(site, "all"));
  warnOfPitfalls(any, at(site, "any"));
  if (not !== undefined) warnOfPitfall(not, at(site, "not"));
  const pitfall = cesql === undefined ? undefined : cesqlWarning(cesql);
  if (pitfall !== undefined) warn(at(site, "cesql"), pitfall);
}

export function normalizeTrigger(written: WrittenTrigger, site: Site): TriggerSpec {
  const { filter, filters = [] } = written;
  if (filters.length > 0 && Object.keys(filter?.attributes ?? {}).length > 0) {
    const advice = 'move its attributes to an "exact" entry there';
    warn(at(site, "filter"), `is ignored, since "filters" takes its place; ${advice}`);
  }
  const usePrefix = 'use "prefix" or "suffix" under "filters", without it';
  warnOfStars(filter?.attributes, at(site, "filter", "attributes"), usePrefix);
  warnOfPitfalls(filters, at(site, "filters"));
  return {
    ...written,
    ...normalizeCall(written, site),
    subscriber: normalizeDestination(written.subscriber, at(site, "subscriber")),
    delivery: normalizeTriggerDelivery(written.delivery, at(site, "delivery")),
  };
}
