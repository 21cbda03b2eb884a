import { FLOWS_GROUP } from "../api-groups.ts";
import type { FlowTraits } from "../traits.ts";
import type { SequenceSpec } from "./spec.ts";

export const SEQUENCE_TRAITS: FlowTraits<SequenceSpec> = {
  role: "flow",
  group: FLOWS_GROUP,
  shortNames: ["seq"],
  entrySuffix: "-kn-sequence-0",
  childSuffix: /-kn-sequence-\d+(?:-r\d+)?$/,
  unreadyStatus: "Unknown",
};
