import { brotliDecompressSync, gunzipSync, inflateSync } from "node:zlib";
import { type HeaderList, isNamed, type Message } from "../event/message.ts";
import { invalid, quote, type Refusal, tooLarge } from "../event/reading.ts";

export type Decoding =
  | { readonly kind: "decoded"; readonly message: Message }
  | { readonly kind: "unknownCoding"; readonly message: string }
  | Refusal;

type Decoder = (body: Uint8Array, options: { maxOutputLength: number }) => Uint8Array;

const DECODERS: ReadonlyMap<string, Decoder> = new Map<string, Decoder>([
  ["gzip", gunzipSync],
  ["x-gzip", gunzipSync],
  ["deflate", inflateSync],
  ["br", brotliDecompressSync],
]);

/** The codings that can be decoded, as `Accept-Encoding` lists them. */
export const KNOWN_CODINGS = "gzip, deflate, br";

/** Each coding may expand to the limit, so their number bounds the work for one body. */
const MOST_CODINGS = 3;

/** A body that decodes to no more than this is not counted against a budget of memory. */
const SMALL_BODY_BYTES = 64 * 1024;

/** The headers that name codings, in the order in which a sender applies them. */
const CODING_HEADERS = ["content-encoding", "transfer-encoding"];

/** `identity` changes nothing, and the HTTP parser has already undone `chunked`. */
const NO_CODING = new Set(["", "identity", "chunked"]);

/** The codings of a body, in the order in which they were applied. */
function codingsOf(headers: HeaderList): string[] {
  const codings: string[] = [];
  for (const wanted of CODING_HEADERS) {
    for (const header of headers) {
      if (!isNamed(header, wanted)) continue;
      const listed = header[1].split(",").map((coding) => coding.trim().toLowerCase());
      codings.push(...listed.filter((coding) => !NO_CODING.has(coding)));
    }
  }
  return codings;
}

export function isEncoded(headers: HeaderList): boolean {
  return codingsOf(headers).length > 0;
}

/** Decompresses a body. zlib stops at `limitBytes`, however far the body would expand. */
export function decodeContent(message: Message, limitBytes: number): Decoding {
  const codings = codingsOf(message.headers);
  if (codings.length === 0 || message.body.length === 0) return { kind: "decoded", message };
  if (codings.length > MOST_CODINGS) {
    return unknownCoding(
      `the body has ${codings.length} codings, and the limit is ${MOST_CODINGS}`,
    );
  }

  let { body } = message;
  for (const coding of codings.toReversed()) {
    const decode = DECODERS.get(coding);
    if (decode === undefined) {
      return unknownCoding(`the Content-Encoding ${quote(coding)} is not one of ${KNOWN_CODINGS}`);
    }
    try {
      body = decode(body, { maxOutputLength: limitBytes });
    } catch (error) {
      const { code, message: cause } = error as NodeJS.ErrnoException;
      return code === "ERR_BUFFER_TOO_LARGE"
        ? tooLarge(`the body, decompressed, is over the limit of ${limitBytes} bytes`)
        : invalid(`the body is not the ${coding} that its Content-Encoding names: ${cause}`);
    }
  }
  const headers = message.headers.filter(([name]) => !CODING_HEADERS.includes(name.toLowerCase()));
  return { kind: "decoded", message: { headers, body } };
}

/**
 * Like {@link decodeContent}, for a caller that handles many bodies at once. A body that turns out
 * to be large is decompressed only after `reserve` has found memory for it.
 */
export async function decodeWithinBudget(
  message: Message,
  limitBytes: number,
  reserve?: (bytes: number) => Promise<void>,
): Promise<Decoding> {
  if (reserve && limitBytes > SMALL_BODY_BYTES) {
    const small = decodeContent(message, SMALL_BODY_BYTES);
    if (small.kind !== "tooLarge") return small;
    await reserve(limitBytes);
  }
  return decodeContent(message, limitBytes);
}

function unknownCoding(message: string): Decoding {
  return { kind: "unknownCoding", message };
}
