import { LineCounter } from "yaml";
import type { Place } from "../diagnostics/diagnostic.ts";

/** A file's decoded text, addressed by offset or by line. */
export class Source {
  readonly text: string;
  readonly #file: string;
  readonly #lines = new LineCounter();

  constructor(file: string, text: string) {
    this.text = text;
    this.#file = file;
    this.#lines.addNewLine(0);
    for (let end = text.indexOf("\n"); end !== -1; end = text.indexOf("\n", end + 1)) {
      this.#lines.addNewLine(end + 1);
    }
  }

  placeOf(offset: number): Place {
    const { line, col } = this.#lines.linePos(offset);
    return { file: this.#file, line, column: col };
  }

  /** Counts from 1. A line that does not exist is empty. */
  line(number: number): { readonly offset: number; readonly text: string } {
    const offset = this.#lines.lineStarts[number - 1] ?? this.text.length;
    const end = this.text.indexOf("\n", offset);
    return { offset, text: this.text.slice(offset, end === -1 ? undefined : end) };
  }
}
