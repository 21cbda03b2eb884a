import type { ChannelSpec } from "../kinds/channel/spec.ts";
import type { FlowKind, ParentKind } from "../kinds/roles.ts";
import type { DeliveryLayer } from "../policy/delivery.ts";
import type { Manifest, Resource } from "../resource/resource.ts";
import type { Stage } from "./stage.ts";

/** How a parent kind turns into stages. Each has one, in the `expand.ts` of its folder. */
export interface Expansion<K extends ParentKind> {
  /** The stages that the spec asks for, in the order that events pass through them. */
  stages(parent: Resource<K>): Stage[];
  /** The sources of a stage's delivery settings. Each setting comes from the first that has it. */
  deliveryLayers(parent: Resource<K>, stage: Stage): DeliveryLayer[];
  /** The spec of its Channels, if that is not empty. */
  channelSpec?(parent: Resource<K>): ChannelSpec;
}

export interface FlowExpansion<K extends FlowKind> extends Expansion<K> {
  /** The position of each step or branch after the edit that makes `generation`. */
  positionsAfter(before: Resource<K>, after: Manifest<K>, generation: number): readonly string[];
}
