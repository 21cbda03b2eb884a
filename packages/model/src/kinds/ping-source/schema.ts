import { checkAttributes, checkName, isExtension, isMediaType } from "@millrace/events";
import { z } from "zod";
import { quote } from "../../manifest/diagnostics/wording.ts";
import { destination } from "../../manifest/schema/destination.ts";
import { history } from "../../manifest/schema/history.ts";
import { mapping, report, retired } from "../../manifest/schema/mapping.ts";
import { readSchedule } from "../../schedule/index.ts";
import { pingData } from "./event.ts";

const DEFAULT_SCHEDULE = "* * * * *";
const SCHEDULE_LENGTH_MAX = 1024;
const BASE64 = /^[A-Za-z\d+/]*={0,2}$/;
const ANY_EVENT = { specversion: "1.0", id: "id", source: "source", type: "type" };

function extensionProblem(name: string, value: string): string | undefined {
  if (!isExtension(name.toLowerCase())) return "is no extension, and cannot be overridden";
  const attributes = new Map([...Object.entries(ANY_EVENT), [name, value]]);
  const refusal = checkName(name) ?? checkAttributes(attributes);
  return refusal && `is not valid: ${refusal.message}`;
}

const extensions = z.record(z.string(), z.string()).superRefine((written, context) => {
  const seen = new Set<string>();
  for (const [name, value] of Object.entries(written)) {
    const repeat = seen.has(name.toLowerCase()) ? "is set twice; case does not count" : undefined;
    report(context, [name], extensionProblem(name, value) ?? repeat);
    seen.add(name.toLowerCase());
  }
});

const fields = mapping(
  {
    schedule: z
      .string()
      .max(SCHEDULE_LENGTH_MAX)
      .optional()
      .describe("A cron schedule, with optional seconds first. Defaults to every minute."),
    timezone: z.string().optional().describe("Such as Europe/Paris. Defaults to UTC."),
    contentType: z.string().optional().describe("The media type of the data."),
    data: z.string().optional().describe("Each event's data, as text."),
    dataBase64: z.string().optional().describe("Each event's data, as base64."),
    ceOverrides: mapping({ extensions: extensions.optional().describe("By name.") })
      .optional()
      .describe("Extension attributes for each event."),
    sink: destination.describe("Receives an event for each tick."),
    history,
  },
  {
    jsonData: retired('"data", with "contentType: application/json"'),
    delivery: "is not a field of a PingSource; for a policy of your own, make a Channel its sink",
  },
);

export type WrittenPingSource = z.output<typeof fields>;

/** As in Knative, empty text is the same as none. */
export function timingOf({ schedule, timezone }: WrittenPingSource): {
  readonly schedule: string;
  readonly timezone: string | undefined;
} {
  return { schedule: schedule || DEFAULT_SCHEDULE, timezone: timezone || undefined };
}

function checkTiming(written: WrittenPingSource, context: z.core.ParsePayload): void {
  const reading = readSchedule(timingOf(written));
  if (reading.kind === "invalid") report(context, [reading.field], reading.problem);
}

function contentTypeProblem({ contentType }: WrittenPingSource): string | undefined {
  if (!contentType || isMediaType(contentType)) return undefined;
  return `must be a media type such as text/plain, not ${quote(contentType)}`;
}

function dataProblem({ contentType, data, dataBase64 }: WrittenPingSource): string | undefined {
  if (data && dataBase64) return 'cannot stand beside "data"; keep one of them';
  if (dataBase64 && !isBase64(dataBase64)) return 'must be base64, padded with "="';
  const bytes = pingData({ data, dataBase64 });
  if (bytes === undefined || contentType !== "application/json" || isJson(bytes)) return undefined;
  return 'must hold valid JSON, since "contentType" is application/json';
}

function isBase64(text: string): boolean {
  const unwrapped = text.replaceAll(/[\r\n]/g, "");
  return unwrapped.length % 4 === 0 && BASE64.test(unwrapped);
}

function isJson(bytes: Uint8Array): boolean {
  try {
    JSON.parse(new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes));
    return true;
  } catch {
    return false;
  }
}

export const pingSourceSpec = fields.superRefine((written, context) => {
  checkTiming(written, context);
  report(context, ["contentType"], contentTypeProblem(written));
  report(context, [written.dataBase64 ? "dataBase64" : "data"], dataProblem(written));
});
