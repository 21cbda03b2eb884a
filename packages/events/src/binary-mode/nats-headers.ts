import { hasImpliedType, IMPLIED_TYPE } from "../event/data-form.ts";
import type { CloudEvent } from "../event/event.ts";
import type { Header, HeaderList } from "../event/message.ts";
import { headerNameOf } from "./header-name.ts";
import { headerValue } from "./header-value.ts";
import { JSON_NOTE_HEADER, writeJsonNote } from "./json-note.ts";

/** The headers with which an event is stored. The limit on attributes is measured on these too. */
export function natsHeaders(event: CloudEvent): HeaderList {
  const headers: Header[] = [];
  for (const [name, value] of event.attributes) {
    headers.push([headerNameOf(name), headerValue(event, name, value)]);
  }
  if (hasImpliedType(event)) headers.push(["ce-datacontenttype", IMPLIED_TYPE]);
  const note = writeJsonNote(event);
  if (note !== undefined) headers.push([JSON_NOTE_HEADER, note]);
  return headers;
}
