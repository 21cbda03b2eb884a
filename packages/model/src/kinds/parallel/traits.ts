import { FLOWS_GROUP } from "../api-groups.ts";
import type { FlowTraits } from "../traits.ts";
import type { ParallelSpec } from "./spec.ts";

export const PARALLEL_TRAITS: FlowTraits<ParallelSpec> = {
  role: "flow",
  group: FLOWS_GROUP,
  shortNames: [],
  entrySuffix: "-kn-parallel",
  childSuffix: /-kn-parallel(?:-\d+|-filter-\d+)?(?:-r\d+)?$/,
  unreadyStatus: "False",
};
