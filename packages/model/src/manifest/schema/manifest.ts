import { z } from "zod";
import type { KindSpelling } from "../../kinds/table.ts";
import {
  brokerSpec,
  triggerSpec,
  type WrittenBroker,
  type WrittenTrigger,
} from "../../kinds/broker/schema.ts";
import { channelSpec, type WrittenChannel } from "../../kinds/channel/schema.ts";
import { endpointSpec, type WrittenEndpoint } from "../../kinds/endpoint/schema.ts";
import { parallelSpec, sequenceSpec, type WrittenParallel, type WrittenSequence } from "./flow.ts";
import { mapping } from "./mapping.ts";
import { childlikeMetadata, metadata, type WrittenMetadata } from "./metadata.ts";
import { pingSourceSpec, type WrittenPingSource } from "../../kinds/ping-source/schema.ts";
import { subscriptionSpec, type WrittenSubscription } from "../../kinds/subscription/schema.ts";

interface Written<K, Spec> {
  readonly kind: K;
  readonly metadata: WrittenMetadata;
  readonly spec: Spec;
}

/** Valid, and still in whichever spelling the user chose. */
export type WrittenManifest =
  | Written<"Channel", WrittenChannel>
  | Written<"Subscription", WrittenSubscription>
  | Written<"Broker", WrittenBroker>
  | Written<"Trigger", WrittenTrigger>
  | Written<"Sequence", WrittenSequence>
  | Written<"Parallel", WrittenParallel>
  | Written<"PingSource", WrittenPingSource>
  | Written<"Endpoint", WrittenEndpoint>;

function envelope<const K extends string, Spec>(
  kind: K,
  spelling: string,
  spec: z.ZodType<Spec>,
): z.ZodType<Written<K, Spec>> {
  const canBeChild = kind === "Channel" || kind === "Subscription";
  return mapping({
    apiVersion: z.string().describe("The kind's group, at v1."),
    kind: z.literal(spelling),
    metadata: canBeChild ? childlikeMetadata : metadata,
    spec,
  }).transform((written) => ({ ...written, kind }));
}

function schemaFor({ kind, spelling }: KindSpelling): z.ZodType<WrittenManifest> {
  switch (kind) {
    case "Channel":
      return envelope(kind, spelling, channelSpec(spelling));
    case "Subscription":
      return envelope(kind, spelling, subscriptionSpec);
    case "Broker":
      return envelope(kind, spelling, brokerSpec);
    case "Trigger":
      return envelope(kind, spelling, triggerSpec);
    case "Sequence":
      return envelope(kind, spelling, sequenceSpec);
    case "Parallel":
      return envelope(kind, spelling, parallelSpec);
    case "PingSource":
      return envelope(kind, spelling, pingSourceSpec);
    case "Endpoint":
      return envelope(kind, spelling, endpointSpec);
  }
}

const schemas = new Map<string, z.ZodType<WrittenManifest>>();

/** Built on first use, since most commands read one or two kinds, or none. */
export function manifestSchema(spelling: KindSpelling): z.ZodType<WrittenManifest> {
  const schema = schemas.get(spelling.spelling) ?? schemaFor(spelling);
  schemas.set(spelling.spelling, schema);
  return schema;
}
