import { z } from "zod";
import { apiVersionProblem } from "../../manifest/api-version.ts";
import { delivery } from "../../manifest/schema/delivery.ts";
import { history } from "../../manifest/schema/history.ts";
import { ignoredSetting, mapping, report, retired } from "../../manifest/schema/mapping.ts";
import { SPEC_REFUSALS } from "../../manifest/schema/spec.ts";
import { KIND_SPELLINGS, KINDS } from "../spellings.ts";

export const channelKind = z.enum(
  KIND_SPELLINGS.filter(({ kind }) => kind === "Channel").map(({ spelling }) => spelling),
);

export const channelApiVersion = z
  .string()
  .superRefine((text, context) => report(context, [], apiVersionProblem(text, KINDS.Channel)));

export const channelTemplate = mapping({
  apiVersion: channelApiVersion.optional().describe("messaging.knative.dev/v1."),
  kind: channelKind.optional().describe("Any of them gives the same durable Channel."),
  spec: z
    .looseObject({ delivery: delivery.optional().describe("The last source of defaults.") })
    .optional()
    .describe("Only delivery has an effect."),
});

const SUBSCRIBERS_PROBLEM = "is written by the server; declare a Subscription for each subscriber";

/** The settings that only one implementation of Channel has in Knative. */
const OWN_SETTINGS: Readonly<Record<string, readonly string[]>> = {
  KafkaChannel: ["numPartitions", "replicationFactor", "retentionDuration"],
  NatsJetStreamChannel: ["stream", "consumerConfigTemplate", "deploymentSpecTemplate"],
};

const fields = {
  channelTemplate: channelTemplate.optional().describe("The kind of channel behind this one."),
  delivery: delivery.optional().describe("For Subscriptions that have none of their own."),
  history,
};

export function channelSpec(spelling: string): z.ZodObject<typeof fields> {
  const settings = (OWN_SETTINGS[spelling] ?? []).map((name) => [name, ignoredSetting] as const);
  return mapping(
    { ...fields, ...Object.fromEntries(settings) },
    {
      ...SPEC_REFUSALS,
      subscribers: SUBSCRIBERS_PROBLEM,
      subscribable: `is a retired spelling of "subscribers", which ${SUBSCRIBERS_PROBLEM}`,
      provisioner: retired('"channelTemplate"'),
      arguments: retired('"channelTemplate.spec"'),
    },
  );
}

export type WrittenChannelTemplate = z.output<typeof channelTemplate>;
export type WrittenChannel = z.output<ReturnType<typeof channelSpec>>;
