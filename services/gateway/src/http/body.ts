import type { IncomingMessage } from "node:http";
import { ApiError } from "@millrace/api";
import { decodeWithinBudget, type HeaderList, isEncoded } from "@millrace/events";
import type { z } from "zod";

export interface BodyLimit {
  readonly bytes: number;
  /** The setting that raises this limit, for the error message. */
  readonly setting: string;
  /** Waits until there is memory for this many bytes. Small bodies never ask. */
  readonly reserve?: (bytes: number) => Promise<void>;
}

/** A body must end, or grow by this much, in each period. */
const MIN_PROGRESS_BYTES = 64 * 1024;
const PROGRESS_PERIOD_MS = 10_000;

const STATUS_OF = { unknownCoding: 415, invalid: 400, tooLarge: 413 } as const;

/** Sees a body's bytes as they came, and rejects to refuse them. */
type RawCheck = (raw: Uint8Array) => Promise<void>;

/**
 * Reads a body, and decompresses it if it is compressed. The limit holds for both forms. `check`
 * runs before anything is decompressed.
 */
export function readBody(
  request: IncomingMessage,
  headers: HeaderList,
  limit: BodyLimit,
  check?: RawCheck,
): Promise<Uint8Array> {
  if (isEncoded(headers)) return readEncoded(request, headers, limit, check);
  const reading = readBytes(request, limit);
  return check ? reading.then((body) => check(body).then(() => body)) : reading;
}

async function readEncoded(
  request: IncomingMessage,
  headers: HeaderList,
  { bytes, setting, reserve }: BodyLimit,
  check: RawCheck | undefined,
): Promise<Uint8Array> {
  // Content-Length says nothing of the memory that the decompressed body will take.
  const reserveMost = reserve && ((): Promise<void> => reserve(bytes));
  const body = await readBytes(request, { bytes, setting, reserve: reserveMost });
  await check?.(body);
  const decoding = await decodeWithinBudget({ headers, body }, bytes, reserve);
  if (decoding.kind === "decoded") return decoding.message.body;
  const advice = decoding.kind === "tooLarge" ? ` (${setting})` : "";
  throw new ApiError(STATUS_OF[decoding.kind], decoding.message + advice);
}

/** Pairs up Node's flat list of names and values, which keeps repeated headers apart. */
export function headersOf({ rawHeaders }: IncomingMessage): HeaderList {
  const headers: [string, string][] = [];
  for (let index = 0; index < rawHeaders.length; index += 2) {
    headers.push([rawHeaders[index] ?? "", rawHeaders[index + 1] ?? ""]);
  }
  return headers;
}

/** Refuses as soon as the body is known to be too long or too slow, and keeps none of the rest. */
async function readBytes(request: IncomingMessage, limit: BodyLimit): Promise<Buffer> {
  const tooLarge = (): ApiError =>
    new ApiError(413, `the body is over the limit of ${limit.bytes} bytes (${limit.setting})`);
  const declared = Number(request.headers["content-length"] ?? limit.bytes);
  if (declared > limit.bytes) throw tooLarge();

  // A small body arrives with its headers, and Node has parsed it by the next tick. Reading it at
  // once saves a timer and three listeners.
  await Promise.resolve();
  if (declared > 0 && request.readableLength === declared && "content-length" in request.headers) {
    return request.read() as Buffer;
  }

  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    let nextProgressBytes = MIN_PROGRESS_BYTES;
    const stall = setTimeout(() => {
      if (request.isPaused()) return void stall.refresh();
      refuse(new ApiError(408, "the body came too slowly: the limit is 10 s for each 64 KiB"));
    }, PROGRESS_PERIOD_MS);

    function refuse(error: ApiError): void {
      clearTimeout(stall);
      request.off("data", collect);
      chunks.length = 0;
      reject(error);
    }
    function collect(chunk: Buffer): void {
      bytes += chunk.length;
      if (bytes > limit.bytes) return refuse(tooLarge());
      chunks.push(chunk);
      if (bytes < nextProgressBytes) return;

      if (nextProgressBytes === MIN_PROGRESS_BYTES && limit.reserve) {
        request.pause();
        void limit.reserve(declared).then(() => request.resume());
      }
      nextProgressBytes = bytes + MIN_PROGRESS_BYTES;
      stall.refresh();
    }

    request.on("data", collect);
    request.on("error", () => refuse(new ApiError(400, "the request was cut short")));
    request.on("end", () => {
      clearTimeout(stall);
      resolve(Buffer.concat(chunks.splice(0)));
    });
  });
}

const CONTROL_BODY_BYTES = 32 * 1024 * 1024;
/** Parsed, the three bytes of `{},` take some sixty, so the size alone does not bound memory. */
const CONTROL_BODY_VALUES = 500_000;

/** Far past what any manifest may nest, and well short of what would overflow a stack. */
const CONTROL_BODY_DEPTH = 256;

const [QUOTE, BACKSLASH, COMMA] = Buffer.from('"\\,');
const [OPENERS, CLOSERS] = [Buffer.from("{["), Buffer.from("}]")];

function measure(json: Uint8Array): { values: number; deepest: number } {
  let [values, depth, deepest] = [0, 0, 0];
  let isInString = false;
  for (let index = 0; index < json.length; index++) {
    const byte = json[index];
    if (byte === BACKSLASH) index++;
    else if (byte === QUOTE) isInString = !isInString;
    else if (isInString) continue;
    else if (byte === COMMA) values++;
    else if (byte === CLOSERS[0] || byte === CLOSERS[1]) depth--;
    else if (byte === OPENERS[0] || byte === OPENERS[1]) {
      values++;
      deepest = Math.max(deepest, ++depth);
    }
  }
  return { values, deepest };
}

const SMALL_BODY_BYTES = 256 * 1024;

const jsonBodies = new WeakMap<IncomingMessage, Promise<unknown>>();

/** Every call for one request gets the same value, so a route acts on the body that was checked. */
export function readJson(request: IncomingMessage, bytes = CONTROL_BODY_BYTES): Promise<unknown> {
  const body = jsonBodies.get(request) ?? parseJson(request, bytes);
  jsonBodies.set(request, body);
  return body;
}

/** The JSON that has been read already, or else a body that is cheap to read. It never rejects. */
export function smallJsonOf(request: IncomingMessage): Promise<unknown> {
  return readJson(request, SMALL_BODY_BYTES).catch(() => undefined);
}

async function parseJson(request: IncomingMessage, bytes: number): Promise<unknown> {
  const body = await readBody(request, headersOf(request), {
    bytes,
    setting: "for a control request",
  });
  const { values, deepest } = measure(body);
  if (deepest > CONTROL_BODY_DEPTH) {
    throw new ApiError(422, `the body is nested deeper than the limit of ${CONTROL_BODY_DEPTH}`);
  }
  if (values > CONTROL_BODY_VALUES) {
    const limit = `${CONTROL_BODY_VALUES} JSON values (for a control request)`;
    throw new ApiError(413, `the body is over the limit of ${limit}; send it in parts`);
  }
  try {
    return JSON.parse(new TextDecoder().decode(body));
  } catch (error) {
    throw new ApiError(400, `the body is not JSON: ${(error as Error).message}`);
  }
}

export async function readAs<T>(request: IncomingMessage, schema: z.ZodType<T>): Promise<T> {
  const parsed = schema.safeParse(await readJson(request));
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`);
  throw new ApiError(400, problems.slice(0, 5).join("; "));
}
