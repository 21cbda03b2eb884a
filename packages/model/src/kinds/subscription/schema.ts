import type { z } from "zod";
import { callFields, checkCall, STRAY_REQUEST_FIELDS } from "../../manifest/schema/call.ts";
import { delivery } from "../../manifest/schema/delivery.ts";
import { destination, reply } from "../../manifest/schema/destination.ts";
import { mapping, retired } from "../../manifest/schema/mapping.ts";
import { resourceName } from "../../manifest/schema/names.ts";
import { SPEC_REFUSALS } from "../../manifest/schema/spec.ts";
import { channelApiVersion, channelKind } from "../channel/schema.ts";

const channel = mapping(
  {
    apiVersion: channelApiVersion.describe("messaging.knative.dev/v1."),
    kind: channelKind.describe("Any of them finds the Channel."),
    name: resourceName.describe("The Channel's name."),
  },
  { namespace: "must be left out: a Subscription is always in its Channel's namespace" },
);

export const subscriptionSpec = mapping(
  {
    channel: channel.describe("Where the events come from."),
    subscriber: destination.describe("Receives each event."),
    ...callFields,
    reply: reply.optional().describe("Receives the events that the subscriber answers with."),
    delivery: delivery.optional().describe("Retries, timeout and dead-letter sink."),
  },
  {
    ...SPEC_REFUSALS,
    ...STRAY_REQUEST_FIELDS,
    subscriberURI: retired("subscriber: {uri: ...}"),
    replyURI: retired("reply: {uri: ...}"),
  },
).superRefine((written, context) => checkCall(written, written.subscriber, context));

export type WrittenSubscription = z.output<typeof subscriptionSpec>;
