import {
  checkAttributes,
  checkSize,
  type CloudEvent,
  type EventLimits,
  fromHttpBytes,
  jsonAt,
} from "@millrace/events";
import { headerOf, type RequestHead } from "../request.ts";
import type { Fields, Scheme } from "../scheme.ts";
import type { Data } from "./data.ts";

/** What a verified request says of itself. Nothing in it is known to be a valid attribute yet. */
export interface Delivery {
  /** The provider's id, which stays the same when it sends the request again. */
  readonly id: string | undefined;
  readonly type: string | undefined;
  readonly data: Data;
  /** If this is set, the request is no event, and this text is the answer. */
  readonly challenge: string | undefined;
}

/** The attributes that do not come from the request. */
interface Receipt {
  readonly source: string;
  readonly time: string;
  readonly newId: () => string;
}

const DEFAULT_TYPE = "dev.millrace.webhook";
const UTF8 = new TextDecoder();

export function deliveryOf(scheme: Scheme, head: RequestHead, data: Data): Delivery {
  const fields = fieldsOf(head, data);
  const challenge = scheme.challengeOf?.(fields);
  return { id: scheme.idOf(fields), type: scheme.typeOf(fields), data, challenge };
}

/** The body is parsed only if the provider asks for one of its fields. */
function fieldsOf(head: RequestHead, { bytes }: Data): Fields {
  let parsed: { readonly value: unknown } | undefined;
  return {
    header(name) {
      const value = headerOf(head, name);
      return value && (fromHttpBytes(value) ?? value);
    },
    body(...path) {
      parsed ??= { value: parseJson(bytes) };
      const value = path.reduce(memberOf, parsed.value);
      // Parsing rounds a long number, and two deliveries could then share an id.
      if (typeof value === "number") return bytes && jsonAt(bytes, path);
      return typeof value === "string" && value !== "" ? value : undefined;
    },
  };
}

function parseJson(bytes: Uint8Array | undefined): unknown {
  try {
    return JSON.parse(UTF8.decode(bytes));
  } catch {
    return undefined;
  }
}

function memberOf(value: unknown, name: string): unknown {
  const isObject = typeof value === "object" && value !== null;
  return isObject ? (value as Record<string, unknown>)[name] : undefined;
}

/** The event with its default attributes. The caller must validate it. */
export function eventOf({ id, type, data }: Delivery, receipt: Receipt): CloudEvent {
  const attributes = new Map([
    ["specversion", "1.0"],
    ["id", id ?? receipt.newId()],
    ["source", receipt.source],
    ["type", type ?? DEFAULT_TYPE],
    ["time", receipt.time],
  ]);
  if (data.contentType !== undefined) attributes.set("datacontenttype", data.contentType);
  return { attributes, data: data.bytes };
}

/** Like {@link eventOf}, but it takes from the request only the attributes that are valid and fit. */
export function safeEventOf(delivery: Delivery, receipt: Receipt, limits: EventLimits): CloudEvent {
  const { id, type, data } = delivery;
  const bare = { ...delivery, id: undefined, type: undefined };
  let event = eventOf({ ...bare, data: { ...data, contentType: undefined } }, receipt);
  for (const [name, value] of Object.entries({ datacontenttype: data.contentType, id, type })) {
    if (value === undefined) continue;
    const next = { ...event, attributes: new Map(event.attributes).set(name, value) };
    if (!checkAttributes(next.attributes) && !checkSize(next, limits)) event = next;
  }
  return event;
}
