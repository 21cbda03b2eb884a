import type { Served } from "@millrace/api";
import {
  describeEndpoint,
  describeRefusalCounts,
  describeTransform,
  describeWebhook,
  type Refusals,
} from "@millrace/model";
import { age, printable } from "@millrace/model/text";
import { warn } from "../../../terminal/style.ts";
import { align } from "../../../terminal/table.ts";
import { destinationText } from "./destination-text.ts";
import { detailRows, labelled, type Row } from "./rows.ts";

/** The rows that depend on a resource's kind, such as where it takes events. */
export function kindRows(resource: Served): Row[] {
  switch (resource.kind) {
    case "Endpoint":
      return detailRows(describeEndpoint(resource.spec));
    case "EventTransform":
      return transformRows(resource);
    case "PingSource":
      return scheduleRows(resource);
    case "WebhookSource":
      return webhookRows(resource);
    default:
      return addressRows(resource);
  }
}

function addressRows({ status }: Served): Row[] {
  const { url = "", subject = "" } = status.address ?? {};
  return [
    ["HTTP", url],
    ["NATS", subject],
  ];
}

function scheduleRows({ spec, status }: Served<"PingSource">): Row[] {
  const zone = spec.schedule.includes("TZ=") ? "" : ` in ${spec.timezone ?? "UTC"}`;
  const last = status.lastScheduleTime;
  return [
    ["schedule", printable(spec.schedule.trim() + zone)],
    ["last tick", last ? `${age(last)} ago, at ${last}` : "none yet"],
  ];
}

function transformRows(transform: Served<"EventTransform">): Row[] {
  const { spec, status } = transform;
  const { expression, reply } = describeTransform(spec);
  const sink = spec.sink ? [destinationText(transform, spec.sink, status.sinkUri)] : [];
  return [...detailRows(expression), ...labelled("sink", sink), ...detailRows(reply)];
}

function webhookRows({ spec, status }: Served<"WebhookSource">): Row[] {
  return [
    ["HTTP", status.address?.url ?? ""],
    ...detailRows(describeWebhook(spec)),
    ...labelled("refused", refusalLines(status.refusals)),
  ];
}

function refusalLines(refusals: Refusals | undefined): string[] {
  if (refusals === undefined) return ["none"];
  // The whole time is given, since it is what finds the delivery in the provider's own log.
  const latest = refusals.latest.map(({ time, cause, message }) =>
    [time, `${cause}: ${message}`].map(printable),
  );
  return [warn(printable(describeRefusalCounts(refusals))), ...align(latest)];
}
