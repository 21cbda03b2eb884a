import { readFile, realpath, stat } from "node:fs/promises";
import { join, sep } from "node:path";
import { coalesce } from "../concurrency/coalesce.ts";

export type Secret = { readonly value: string } | SecretProblem;

export interface SecretProblem {
  /** Finishes the sentence "the secret NAME …". It never shows the value. */
  readonly problem: string;
  /** What the user can do about it. */
  readonly advice: string;
}

const SECRET_BYTES = 16 * 1024;

const NO_FOLDER: SecretProblem = {
  problem: "cannot be read, as --secrets is not set",
  advice: "restart the server with --secrets DIR, a folder with one file for each secret",
};
const NO_FILE: SecretProblem = {
  problem: "is not in --secrets",
  advice: "put the secret's file in the --secrets folder; it needs no restart",
};

/** For a secret whose file is there, but cannot be used. */
export function badSecretFile(problem: string): SecretProblem {
  return { problem, advice: "fix the secret's file in the --secrets folder; it needs no restart" };
}

/** A file's lines, without blank ones and without the spaces or byte order mark around each. */
export function linesOf(value: string): string[] {
  return value
    .split(/[\r\n]/)
    .map((line) => line.trim())
    .filter((line) => line !== "");
}

/** The files in `--secrets`. Nothing is cached, so a rotated secret is used at once. */
export class SecretFolder {
  readonly #path: string | undefined;
  readonly #readers = new Map<string, () => Promise<Secret>>();

  constructor(path: string | undefined) {
    this.#path = path;
  }

  /** Callers that ask for one secret at the same moment share one read of its file. */
  read(name: string): Promise<Secret> {
    let reader = this.#readers.get(name);
    if (reader === undefined) {
      reader = coalesce(() => this.#read(name).catch(unreadable));
      this.#readers.set(name, reader);
    }
    return reader();
  }

  async #read(name: string): Promise<Secret> {
    if (this.#path === undefined) return NO_FOLDER;

    // Symbolic links may be followed within the folder, since mounted secrets are rotated with
    // them.
    const folder = await realpath(this.#path);
    const file = await realpath(join(folder, name));
    if (!file.startsWith(join(folder, sep))) return badSecretFile("leads outside --secrets");

    const stats = await stat(file);
    if (!stats.isFile()) return badSecretFile("is not a file");
    if (stats.size > SECRET_BYTES) return badSecretFile(`is larger than ${SECRET_BYTES} bytes`);
    const value = (await readFile(file, "utf8")).replace(/\r?\n$/, "");
    return value === "" ? badSecretFile("is empty") : { value };
  }
}

function unreadable({ code }: NodeJS.ErrnoException): SecretProblem {
  return code === "ENOENT" ? NO_FILE : badSecretFile(`cannot be read (${code})`);
}
