/** One JSONata expression, and where in a manifest it was written. */
export interface Expression {
  /** Such as `request.path`. */
  readonly field: string;
  readonly source: string;
}

const SHOWN_SOURCE_LENGTH = 120;
const SHOWN_CAUSE_LENGTH = 400;

/** An expression that failed, or whose value cannot be used. Its message is a dead letter's text. */
export class ExpressionError extends Error {
  constructor({ field, source }: Expression, cause: string) {
    const oneLine = source.trim().replace(/\s+/g, " ");
    super(
      `${field}: {% ${cut(oneLine, SHOWN_SOURCE_LENGTH)} %}: ${cut(cause, SHOWN_CAUSE_LENGTH)}`,
    );
  }
}

function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}
