const MEDIA_TYPE = /^[\w!#$%&'*+.^`|~-]+\/[\w!#$%&'*+.^`|~-]+ *(?:;[ -~]*)?$/;
const JSON_TYPE = /^[^/]+\/(?:[^;]*\+)?json *(?:;|$)/i;
const TEXT_TYPE = /^text\/|^[^/]+\/(?:[^;]*\+)?(?:xml|yaml|x-www-form-urlencoded) *(?:;|$)/i;
const FOREIGN_CHARSET = /charset=(?!"?(?:utf-?8|us-ascii))/i;
const BATCH_TYPE = /^\s*application\/cloudevents-batch/i;
const STRUCTURED_TYPE = /^\s*application\/cloudevents/i;

export const JSON_EVENT_TYPE = "application/cloudevents+json";

export function httpMode(contentType: string | undefined): "binary" | "structured" | "batch" {
  if (contentType === undefined || !STRUCTURED_TYPE.test(contentType)) return "binary";
  return BATCH_TYPE.test(contentType) ? "batch" : "structured";
}

/**
 * Whether `text` is a valid `datacontenttype`. Its parameters need only be safe in an HTTP header.
 */
export function isMediaType(text: string): boolean {
  return MEDIA_TYPE.test(text) && !text.endsWith(" ");
}

/** Whether two content types agree, apart from case and parameters such as `charset`. */
export function isSameMediaType(one: string, other: string): boolean {
  const essenceOf = (type: string): string => type.replace(/;.*/s, "").trim().toLowerCase();
  return essenceOf(one) === essenceOf(other);
}

export function isJsonType(contentType: string): boolean {
  return JSON_TYPE.test(contentType);
}

export function isUtf8TextType(contentType: string): boolean {
  return TEXT_TYPE.test(contentType) && !FOREIGN_CHARSET.test(contentType);
}

/** Whether the type is text, in whatever charset. */
export function isTextType(contentType: string): boolean {
  return TEXT_TYPE.test(contentType) || charsetOf(contentType) !== undefined;
}

export function charsetOf(contentType: string): string | undefined {
  return /; *charset="?([\w.:-]+)/i.exec(contentType)?.[1];
}
