import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { UserError } from "../user-error.ts";

/** The files that `-f` names: each file itself, and each folder's `.yaml` and `.yml` files. */
export async function manifestPaths(
  paths: readonly string[],
  recursive: boolean,
): Promise<string[]> {
  const found: string[] = [];
  for (const path of paths) {
    const isFolder = path !== "-" && (await stat(path).catch(unreadable(path))).isDirectory();
    found.push(...(isFolder ? await filesIn(path, recursive) : [path]));
  }
  // A file that is named twice, in whatever spelling, is read once.
  return [...new Map(found.map((path) => [path === "-" ? path : resolve(path), path])).values()];
}

async function filesIn(folder: string, recursive: boolean): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(unreadable(folder));
  const found: string[] = [];
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    // Hidden entries are editors' lock files, version control, or our own data.
    if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
    const path = join(folder, entry.name);
    if (!entry.isDirectory() && /\.ya?ml$/i.test(entry.name)) found.push(path);
    if (entry.isDirectory() && recursive) found.push(...(await filesIn(path, true)));
  }
  return found;
}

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
  return (error) => {
    const { errno = 0, message } = error as NodeJS.ErrnoException;
    throw new UserError(`cannot read ${path}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`);
  };
}
