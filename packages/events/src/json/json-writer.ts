import { isUtf8 } from "node:buffer";
import { asBuffer } from "../event/bytes.ts";
import { usualForm } from "../event/data-form.ts";
import { type CloudEvent, dataContentType, type DataForm } from "../event/event.ts";
import { isJsonType } from "../event/media-type.ts";
import { isJson, kindAt } from "./json-scanner.ts";

/**
 * Writes an event in the JSON format. JSON data is inserted as it is, line breaks included, so that
 * long numbers keep their digits.
 */
export function toJson(event: CloudEvent): string {
  const members: string[] = [];
  for (const [name, value] of event.attributes) {
    members.push(`${JSON.stringify(name)}:${JSON.stringify(value)}`);
  }
  if (event.data !== undefined) members.push(dataMember(event, asBuffer(event.data)));
  return `{${members.join(",")}}`;
}

function dataMember(event: CloudEvent, data: Buffer): string {
  const contentType = dataContentType(event.attributes);
  const wanted = event.dataForm ?? usualForm(contentType, data);
  switch (canHold(wanted, contentType, data) ? wanted : "base64") {
    case "json":
      return `"data":${data.toString()}`;
    case "text":
      return `"data":${JSON.stringify(data.toString())}`;
    case "base64":
      return `"data_base64":"${data.toString("base64")}"`;
  }
}

/** Whether a reader would get the same data back out of `form`. */
function canHold(form: DataForm, contentType: string | undefined, data: Buffer): boolean {
  if (form === "base64") return true;
  if (!isUtf8(data)) return false;
  const readAsJson = contentType === undefined || isJsonType(contentType);
  if (form === "text") return !readAsJson;
  if (!isJson(data)) return false;
  // Under any other type a string is read as its content, and null as no data.
  const kind = kindAt(data, 0);
  return readAsJson || (kind !== "string" && kind !== "null");
}
