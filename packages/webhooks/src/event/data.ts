import { readAsJson } from "@millrace/events";
import { readForm } from "./form.ts";

export interface Data {
  /** Undefined for an empty body. */
  readonly bytes: Uint8Array | undefined;
  readonly contentType: string | undefined;
}

const FORM_TYPE = /^application\/x-www-form-urlencoded *(?:;|$)/i;
const JSON_TYPE = "application/json";

/** The event's data for a request's body. It is the body itself, except for a form. */
export function dataOf(body: Uint8Array, contentType: string | undefined): Data {
  if (body.length === 0) return { bytes: undefined, contentType: undefined };
  if (contentType && !FORM_TYPE.test(contentType)) return { bytes: body, contentType };
  // `curl -d` calls every body a form.
  if (isJsonContainer(body)) return { bytes: body, contentType: JSON_TYPE };
  if (!contentType) return { bytes: body, contentType: undefined };

  const fields = readForm(Buffer.from(body.buffer, body.byteOffset, body.byteLength));
  if (fields === undefined) return { bytes: body, contentType };
  return { bytes: payloadOf(fields) ?? objectOf(fields), contentType: JSON_TYPE };
}

function isJsonContainer(bytes: Uint8Array): boolean {
  const reading = readAsJson(bytes, undefined);
  return reading.kind === "json" && /^[{[]/.test(reading.json);
}

/** GitHub and Slack send JSON in a form's field `payload`. */
function payloadOf(fields: ReadonlyMap<string, readonly string[]>): Buffer | undefined {
  const [payload, second] = fields.get("payload") ?? [];
  if (payload === undefined || second !== undefined) return undefined;
  const bytes = Buffer.from(payload);
  return isJsonContainer(bytes) ? bytes : undefined;
}

function objectOf(fields: ReadonlyMap<string, readonly string[]>): Buffer {
  const members = [...fields].map(
    ([name, values]) =>
      `${JSON.stringify(name)}:${JSON.stringify(values.length > 1 ? values : values[0])}`,
  );
  return Buffer.from(`{${members.join(",")}}`);
}
