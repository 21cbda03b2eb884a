import { readFile, realpath, stat } from "node:fs/promises";
import { join, sep } from "node:path";
import { KIB } from "@millrace/model";
import { coalesce } from "@millrace/store";

/** A problem finishes the sentence "the secret NAME …", and never shows the value. */
export type Secret = { readonly value: string } | { readonly problem: string };

const SECRET_BYTES = 16 * KIB;

/** The files in `--secrets`. Nothing is remembered, so a rotated one counts at once. */
export class SecretFolder {
  readonly #path: string | undefined;
  readonly #readers = new Map<string, () => Promise<Secret>>();

  constructor(path: string | undefined) {
    this.#path = path;
  }

  /** The calls that wait at one moment share one read. */
  read(name: string): Promise<Secret> {
    let reader = this.#readers.get(name);
    if (reader === undefined) {
      reader = coalesce(() => this.#read(name).catch(unreadable));
      this.#readers.set(name, reader);
    }
    return reader();
  }

  async #read(name: string): Promise<Secret> {
    if (this.#path === undefined) return { problem: "cannot be read, as --secrets is not set" };

    // Links are followed within the folder, since that is how a mounted secret is swapped.
    const folder = await realpath(this.#path);
    const file = await realpath(join(folder, name));
    if (!file.startsWith(join(folder, sep))) return { problem: "leads outside --secrets" };

    const stats = await stat(file);
    if (!stats.isFile()) return { problem: "is not a file" };
    if (stats.size > SECRET_BYTES) return { problem: `is larger than ${SECRET_BYTES} bytes` };
    const value = (await readFile(file, "utf8")).replace(/\r?\n$/, "");
    return value === "" ? { problem: "is empty" } : { value };
  }
}

function unreadable({ code }: NodeJS.ErrnoException): Secret {
  return { problem: code === "ENOENT" ? "is not in --secrets" : `cannot be read (${code})` };
}
