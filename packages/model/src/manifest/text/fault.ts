/** Why a file cannot be read any further. Thrown from deep in a walk, and caught for each file. */
export class TextFault extends Error {
  /** Into the decoded text. */
  readonly offset: number;

  constructor(offset: number, message: string) {
    super(message);
    this.name = "TextFault";
    this.offset = offset;
  }
}
