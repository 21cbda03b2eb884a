import { bomLength } from "./bytes.ts";
import { type CloudEvent, type DataForm, dataContentType } from "./event.ts";
import { isJsonType, isUtf8TextType } from "./media-type.ts";

/** What the JSON format takes `data` to be when there is no `datacontenttype`. */
export const IMPLIED_TYPE = "application/json";

/** The form that data gets when it did not arrive in one. */
export function usualForm(contentType: string | undefined, data: Uint8Array): DataForm {
  // Untyped bytes under `data` would be declared JSON, which their producer never said.
  if (contentType === undefined || bomLength(data) > 0) return "base64";
  if (isJsonType(contentType)) return "json";
  return isUtf8TextType(contentType) ? "text" : "base64";
}

/** An event that remembers `form` only if it has to. */
export function eventWithData(
  attributes: CloudEvent["attributes"],
  data: Uint8Array,
  form: DataForm,
): CloudEvent {
  const isUsual = form === usualForm(dataContentType(attributes), data);
  return { attributes, data, dataForm: isUsual ? undefined : form };
}

/** True of JSON data without a content type: binary mode has to spell that type out. */
export function hasImpliedType(event: CloudEvent): boolean {
  return (
    event.dataForm === "json" &&
    event.data !== undefined &&
    !event.attributes.has("datacontenttype")
  );
}
