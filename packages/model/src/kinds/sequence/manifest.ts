import {
  deadLetterSinkIn,
  type PlacedDestination,
  replyAndSinks,
} from "../../manifest/destination/list-destinations.ts";
import type { FieldPath } from "../../manifest/diagnostics/finding.ts";
import { type Fields, fieldsOf, isFields } from "../../manifest/fields.ts";
import type { ManifestRules } from "../../manifest/rules.ts";
import { normalizeSequence } from "./normalize.ts";
import { sequenceSpec, type WrittenSequence } from "./schema.ts";
import type { Step } from "./spec.ts";
import { destinationOf } from "./step.ts";

function hasDestination({ ref, uri }: Step): boolean {
  return (ref ?? uri) !== undefined;
}

function destinationsOfStep(step: Step, path: FieldPath): PlacedDestination[] {
  // An undo with no destination of its own sends its request to that of the call.
  const getsRequest = step.request !== undefined || (step.undo && !hasDestination(step.undo));
  const use = getsRequest ? "request" : undefined;
  return [
    ...(hasDestination(step) ? [{ path, destination: destinationOf(step), use } as const] : []),
    ...deadLetterSinkIn(step, ...path),
    ...(step.undo ? destinationsOfStep(step.undo, [...path, "undo"]) : []),
    ...(step.parallel ?? []).flatMap((call, index) =>
      destinationsOfStep(call, [...path, "parallel", index]),
    ),
  ];
}

/** A step's destination is stored inline, even if it was written under `subscriber`. */
function writtenPath(document: Fields, path: FieldPath): FieldPath {
  const [, list, index, field] = path;
  if (list !== "steps" || !["ref", "uri", "CACerts"].includes(String(field))) return path;
  const { steps } = fieldsOf(document.spec);
  const isNested = Array.isArray(steps) && isFields(fieldsOf(steps[Number(index)]).subscriber);
  return isNested ? path.toSpliced(3, 0, "subscriber") : path;
}

export const SEQUENCE_RULES: ManifestRules<"Sequence", WrittenSequence> = {
  schema: () => sequenceSpec,
  normalize: normalizeSequence,
  destinations: (spec) => [
    ...spec.steps.flatMap((step, index) => destinationsOfStep(step, ["steps", index])),
    ...replyAndSinks(spec),
  ],
  stepList: "steps",
  writtenPath,
};
