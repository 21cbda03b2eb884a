/** One labelled fact about a spec, worded once for the terminal and the console. */
export interface Detail {
  readonly label: string;
  /** They hold users' text, which the screen must escape. */
  readonly lines: readonly string[];
  /** Set if the lines are taken from a manifest, and are not prose. */
  readonly isCode?: boolean;
}

type Lines = string | readonly string[] | undefined;

/** Gives no detail if there is nothing to say, so that callers can spread the result. */
export function prose(label: string, text: Lines): Detail[] {
  const lines = [text ?? []].flat();
  return lines.length === 0 ? [] : [{ label, lines }];
}

export function code(label: string, text: Lines): Detail[] {
  return prose(label, text).map((detail) => ({ ...detail, isCode: true }));
}

export function onOneLine(source: string): string {
  return source.trim().replace(/\s+/g, (space) => (space.includes("\n") ? " " : space));
}

/** Keeps the layout that its author gave an expression. */
export function sourceLines(source: string): string[] {
  return source.trim().replaceAll("\t", "  ").split(/\r?\n/);
}
