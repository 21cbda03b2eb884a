import { createReadStream } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { UserError } from "./user-error.ts";

/** Reads a file, or standard input for `-`. It stops soon after `limitBytes`, whatever is left. */
export async function readInput(path: string, limitBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
      chunks.push(chunk as Buffer);
      bytes += (chunk as Buffer).length;
      if (bytes > limitBytes) break;
    }
  } catch (error) {
    unreadable(path)(error);
  }
  return Buffer.concat(chunks);
}

export function unreadable(path: string): (error: unknown) => never {
  return failureTo(`read ${path}`);
}

export function unwritable(path: string): (error: unknown) => never {
  return failureTo(`write ${path}`);
}

function failureTo(action: string): (error: unknown) => never {
  return (error) => {
    const { errno = 0, message } = error as NodeJS.ErrnoException;
    throw new UserError(`cannot ${action}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`);
  };
}
