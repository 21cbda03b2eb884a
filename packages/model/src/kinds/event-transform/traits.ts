import { EVENTING_GROUP } from "../api-groups.ts";
import type { PassiveTraits } from "../traits.ts";
import type { EventTransformSpec } from "./spec.ts";

export const EVENT_TRANSFORM_TRAITS: PassiveTraits<EventTransformSpec> = {
  role: "passive",
  group: EVENTING_GROUP,
  version: "v1alpha1",
  shortNames: [],
  sink: (spec) => spec.sink,
};
