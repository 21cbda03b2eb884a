import { readdir, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { ManifestFile } from "@millrace/model/manifest";
import { readInput, unreadable } from "../files.ts";

export interface ManifestSource {
  /** Files, folders, or `-` for standard input. */
  readonly filename: readonly string[];
  readonly recursive?: boolean;
  readonly maxManifestBytes: number;
}

export async function readManifestFiles(source: ManifestSource): Promise<ManifestFile[]> {
  const files: ManifestFile[] = [];
  for (const path of await manifestPaths(source.filename, source.recursive ?? false)) {
    const bytes = await readInput(path, source.maxManifestBytes);
    files.push({ name: path === "-" ? "<stdin>" : path, bytes });
  }
  return files;
}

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
