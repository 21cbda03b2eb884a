const OPEN = "{%";
const CLOSE = "%}";

/** A stretch of a template. `offset` is where its text or its expression starts in the template. */
export interface Part {
  readonly kind: "text" | "expression" | "unclosed";
  readonly text: string;
  readonly offset: number;
}

export function isTemplate(text: string): boolean {
  return text.includes(OPEN);
}

/** Splits `a {% b %} c` into its text and its expressions. An expression ends at the first `%}`. */
export function splitTemplate(template: string): Part[] {
  const parts: Part[] = [];
  let offset = 0;
  while (offset < template.length) {
    const open = template.indexOf(OPEN, offset);
    const text = template.slice(offset, open === -1 ? undefined : open);
    if (text !== "") parts.push({ kind: "text", text, offset });
    if (open === -1) break;

    const start = open + OPEN.length;
    const close = template.indexOf(CLOSE, start);
    if (close === -1) return [...parts, { kind: "unclosed", text: OPEN, offset: open }];
    parts.push({ kind: "expression", text: template.slice(start, close), offset: start });
    offset = close + CLOSE.length;
  }
  return parts;
}

/** The expression in a field such as `when`, which may have `{% … %}` around it. */
export function unwrapExpression(written: string): Part {
  const trimmed = written.trim();
  if (!trimmed.startsWith(OPEN) || !trimmed.endsWith(CLOSE)) {
    return { kind: "expression", text: written, offset: 0 };
  }
  const text = trimmed.slice(OPEN.length, -CLOSE.length);
  return { kind: "expression", text, offset: written.indexOf(OPEN) + OPEN.length };
}
