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

/** An expression's source, a quoted string that may have been cut short, or a long number. */
const SOURCE_OR_VALUE = /(?<source>\{% .*? %\})|"(?:[^"\\]|\\.)*"?|\d[\d.]{3,}(?![\d.]| ms)/gs;

/** An {@link ExpressionError}'s message without what it quotes of an event. */
export function withoutValues(message: string): string {
  return message.replace(SOURCE_OR_VALUE, (_match, source?: string) => source ?? "…");
}

function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}
