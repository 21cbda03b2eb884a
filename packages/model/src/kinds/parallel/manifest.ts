import {
  deadLetterSinkIn,
  placed,
  type PlacedDestination,
  placedSink,
  replyAndSinks,
  subscriberIn,
} from "../../manifest/destination/list-destinations.ts";
import type { ManifestRules } from "../../manifest/rules.ts";
import { normalizeParallel } from "./normalize.ts";
import { parallelSpec, type WrittenParallel } from "./schema.ts";
import type { Branch } from "./spec.ts";

function destinationsOfBranch(branch: Branch, index: number): PlacedDestination[] {
  return [
    ...placed(branch.filter, "branches", index, "filter"),
    ...subscriberIn(branch, "branches", index),
    ...placedSink(branch.reply, "branches", index, "reply"),
    ...deadLetterSinkIn(branch, "branches", index),
  ];
}

export const PARALLEL_RULES: ManifestRules<"Parallel", WrittenParallel> = {
  schema: () => parallelSpec,
  normalize: normalizeParallel,
  destinations: (spec) => [...spec.branches.flatMap(destinationsOfBranch), ...replyAndSinks(spec)],
  stepList: "branches",
};
