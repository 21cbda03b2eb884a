import { shorten } from "@millrace/model/text";
import { toDataText } from "./data-text.ts";
import { readEvent, type ShownEvent } from "./event-json.ts";

export interface EventPreview extends Pick<ShownEvent, "attributes"> {
  /** The start of the data. */
  readonly preview?: string;
}

export function previewOf(eventJson: string, length: number): EventPreview {
  const { attributes, data } = readEvent(eventJson);
  const shown = data && toDataText(data.bytes, attributes.get("datacontenttype"));
  return { attributes, preview: shown && shorten(shown.text, length) };
}
