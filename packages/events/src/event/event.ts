export type AttributeValue = string | number | boolean;

/** How the JSON format holds data: as a JSON value, as a string of its text, or in `data_base64`. */
export type DataForm = "json" | "text" | "base64";

export interface CloudEvent {
  readonly attributes: ReadonlyMap<string, AttributeValue>;
  /**
   * The data may share memory with the body that it was read from. Empty data differs from no data.
   */
  readonly data: Uint8Array | undefined;
  /**
   * The original header value of each attribute that arrived encoded differently from how we would
   * encode it. It is sent on unchanged, because Go's SDK neither encodes nor decodes headers, and
   * would take another encoding for another value.
   */
  readonly spellings?: ReadonlyMap<string, string> | undefined;
  /** The form in which the data arrived, if its content type would suggest another. */
  readonly dataForm?: DataForm | undefined;
}

/** For trusted input: nothing is validated. */
export function createEvent(
  attributes: Readonly<Record<string, AttributeValue>>,
  data?: Uint8Array,
): CloudEvent {
  return { attributes: new Map(Object.entries(attributes)), data };
}

/** For trusted input. `undefined` removes an attribute; the empty string is a value. */
export function withAttributes(
  event: CloudEvent,
  changes: Readonly<Record<string, AttributeValue | undefined>>,
): CloudEvent {
  const attributes = new Map(event.attributes);
  const spellings = event.spellings && new Map(event.spellings);
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined) attributes.delete(name);
    else attributes.set(name, value);
    spellings?.delete(name);
  }
  const dataForm = "datacontenttype" in changes ? undefined : event.dataForm;
  return { attributes, data: event.data, spellings, dataForm };
}

export function dataContentType(attributes: CloudEvent["attributes"]): string | undefined {
  return attributes.get("datacontenttype")?.toString();
}
