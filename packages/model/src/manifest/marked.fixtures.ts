import { expect } from "vitest";
import { readManifests } from "./index.ts";

/** Put in front of the field at which a finding is expected. */
const MARK = "»";

export function read(marked: string) {
  const bytes = Buffer.from(marked.replace(MARK, ""));
  return readManifests([{ name: "a.yaml", bytes }], "default");
}

export function markedPlace(marked: string) {
  const lines = marked.slice(0, marked.indexOf(MARK)).split("\n");
  return { file: "a.yaml", line: lines.length, column: (lines.at(-1) ?? "").length + 1 };
}

export function diagnostic(severity: string, marked: string, words: string) {
  return { severity, place: markedPlace(marked), message: expect.stringContaining(words) };
}
