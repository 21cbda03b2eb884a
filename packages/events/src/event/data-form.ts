import { bomLength } from "./bytes.ts";
import { type CloudEvent, dataContentType, type DataForm } from "./event.ts";
import { isJsonType, isUtf8TextType } from "./media-type.ts";

/** What the JSON format takes `data` to be when there is no `datacontenttype`. */
export const IMPLIED_TYPE = "application/json";

/** The form in which the JSON format holds this data, unless the event remembers another. */
export function usualForm(contentType: string | undefined, data: Uint8Array): DataForm {
  // Without a content type, `data` would declare the bytes to be JSON, which the producer never
  // said.
  if (contentType === undefined || bomLength(data) > 0) return "base64";
  if (isJsonType(contentType)) return "json";
  return isUtf8TextType(contentType) ? "text" : "base64";
}

/** Builds an event, which remembers `form` only if that differs from {@link usualForm}. */
export function eventWithData(
  attributes: CloudEvent["attributes"],
  data: Uint8Array,
  form: DataForm,
): CloudEvent {
  const isUsual = form === usualForm(dataContentType(attributes), data);
  return { attributes, data, dataForm: isUsual ? undefined : form };
}

/** Whether the event has JSON data and no content type. Binary mode must then state the type. */
export function hasImpliedType(event: CloudEvent): boolean {
  return (
    event.dataForm === "json" &&
    event.data !== undefined &&
    !event.attributes.has("datacontenttype")
  );
}
