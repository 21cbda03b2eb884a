import { type CloudEvent, fromJson, NO_LIMITS } from "@millrace/events";
import { printable, shorten } from "@millrace/model/text";
import { dim } from "../../../terminal/style.ts";
import type { Row } from "../description/rows.ts";
import { dataPreview } from "../event-text.ts";

const DATA_LENGTH = 120;
const ATTRIBUTE_LENGTH = 48;

/** The event that entered a delivery, without what it shares with the one shown before it. */
export function inputRows(eventJson: string | undefined, earlierJson: string | undefined): Row[] {
  if (eventJson === undefined) return [["input", dim("no longer kept")]];
  const [event, earlier] = [read(eventJson), read(earlierJson)];
  if (event === undefined) return [["input", dim("not a CloudEvent")]];

  const rows: Row[] = [];
  if (earlier === undefined || namesOf(event) !== namesOf(earlier)) {
    rows.push(["event", namesOf(event)]);
  }
  if (!bytesOf(event).equals(bytesOf(earlier))) {
    rows.push(["data", dataPreview(event, DATA_LENGTH) || dim("none")]);
  }
  return rows;
}

function read(eventJson: string | undefined): CloudEvent | undefined {
  if (eventJson === undefined) return undefined;
  const reading = fromJson(Buffer.from(eventJson), NO_LIMITS);
  return reading.kind === "event" ? reading.event : undefined;
}

function namesOf({ attributes }: CloudEvent): string {
  return ["id", "type", "subject"]
    .filter((name) => attributes.has(name))
    .map((name) => `${name}=${shorten(printable(String(attributes.get(name))), ATTRIBUTE_LENGTH)}`)
    .join("  ");
}

function bytesOf(event: CloudEvent | undefined): Buffer {
  return Buffer.from(event?.data ?? []);
}
