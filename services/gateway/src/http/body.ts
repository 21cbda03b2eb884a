import type { IncomingMessage } from "node:http";
import { ApiError } from "@millrace/api";
import type { z } from "zod";

/** Refuses as soon as the body is known to be too long, and keeps none of the rest. */
export function readBody(
  request: IncomingMessage,
  limitBytes: number,
  limitName: string,
): Promise<Buffer> {
  const tooLarge = (): ApiError =>
    new ApiError(413, `the body is over the limit of ${limitBytes} bytes (${limitName})`);
  if (Number(request.headers["content-length"]) > limitBytes) return Promise.reject(tooLarge());

  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    request.on("data", function collect(chunk: Buffer): void {
      bytes += chunk.length;
      if (bytes <= limitBytes) return void chunks.push(chunk);
      request.off("data", collect);
      chunks.length = 0;
      reject(tooLarge());
    });
    request.on("end", () => resolve(Buffer.concat(chunks)));
    request.on("error", () => reject(new ApiError(400, "the request was cut short")));
  });
}

const CONTROL_BODY_BYTES = 32 * 1024 * 1024;

export async function readJson(request: IncomingMessage): Promise<unknown> {
  const body = await readBody(request, CONTROL_BODY_BYTES, "for a control request");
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
