import type { AttributeValue, CloudEvent } from "../event/event.ts";
import type { HeaderList } from "../event/message.ts";
import type { Refusal } from "../event/reading.ts";
import { attributeNameOf, isAttributeHeader } from "./header-name.ts";
import { decodeHeaderValue, fromHttpBytes, isPlain, isWorthKeeping } from "./header-value.ts";

/** The attributes of a binary-mode message, while they are being collected. */
export interface Draft {
  readonly kind: "draft";
  readonly attributes: Map<string, AttributeValue>;
  spellings: Map<string, string> | undefined;
}

export function hasAttributeHeaders(headers: HeaderList): boolean {
  return headers.some(([name]) => isAttributeHeader(name));
}

/** Decodes the `ce-` headers. Of repeated ones, the first wins. */
export function readAttributeHeaders(
  headers: HeaderList,
  transport: "http" | "nats",
): Draft | Refusal {
  const draft: Draft = { kind: "draft", attributes: new Map(), spellings: undefined };
  for (const [header, raw] of headers) {
    if (!isAttributeHeader(header)) continue;
    const name = attributeNameOf(header);
    if (typeof name !== "string") return name;
    if (draft.attributes.has(name)) continue;
    if (isPlain(raw)) {
      draft.attributes.set(name, raw);
      continue;
    }

    // Bytes that are not UTF-8 are read as Latin-1, which is what Node's and Python's clients send.
    // NATS cannot carry those bytes, so the original header value is not kept for them.
    const spelling = transport === "http" ? fromHttpBytes(raw) : raw;
    const value = decodeHeaderValue(spelling ?? raw);
    draft.attributes.set(name, value);
    if (spelling !== undefined) keepSpelling(draft, name, spelling, value);
  }
  return draft;
}

/** `Content-Type` is never percent-encoded, unlike the `ce-` header that holds it on NATS. */
export function addContentType(draft: Draft, header: string | undefined): void {
  const contentType = header?.trim();
  if (contentType === undefined || contentType === "") return;
  draft.attributes.set("datacontenttype", contentType);
  if (decodeHeaderValue(contentType) === contentType) {
    keepSpelling(draft, "datacontenttype", contentType, contentType);
  }
}

/**
 * Builds the event. Binary mode cannot tell empty data from no data, so an empty body is read as no
 * data, which is by far the more common.
 */
export function finishDraft({ attributes, spellings }: Draft, body: Uint8Array): CloudEvent {
  return { attributes, data: body.length > 0 ? body : undefined, spellings };
}

function keepSpelling(draft: Draft, name: string, spelling: string, value: string): void {
  if (!isWorthKeeping(spelling, value)) return;
  draft.spellings ??= new Map();
  draft.spellings.set(name, spelling);
}
