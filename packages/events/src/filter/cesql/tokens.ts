import { EXPRESSION_LENGTH_MAX } from "./limits.ts";

/** An error or a warning about one place in an expression. */
export interface Remark {
  readonly message: string;
  readonly offset: number;
}

export class SyntaxFault extends Error implements Remark {
  readonly offset: number;

  constructor(message: string, offset: number) {
    super(message);
    this.offset = offset;
  }
}

export interface Token {
  /** A symbol is an operator, a keyword or punctuation. */
  readonly kind: "symbol" | "name" | "integer" | "string" | "end";
  /** A keyword is in capitals, and a string has lost its quotes. */
  readonly text: string;
  readonly offset: number;
}

const KEYWORD = /^(?:AND|OR|XOR|NOT|LIKE|EXISTS|IN|TRUE|FALSE)$/i;
const DIGITS = /^\d+$/;
const SPACE = /[ \t\r\n]+/y;
const WORD = /\w+/y;
const SYMBOL = /<>|[<>!]=|[-+*/%=<>(),]/y;
const LONE_SURROGATE = /\p{Surrogate}/u;
const SHOWN_LENGTH_MAX = 40;

const HINTS: ReadonlyMap<string, string> = new Map([
  ["&", "write AND"],
  ["|", "write OR"],
  ["!", "write NOT"],
  [".", "strings need quotes, numbers are whole, and an event's data cannot be read"],
]);

export function tokenize(source: string): Token[] {
  if (source.length > EXPRESSION_LENGTH_MAX) {
    const message = `an expression may have at most ${EXPRESSION_LENGTH_MAX} characters`;
    throw new SyntaxFault(message, EXPRESSION_LENGTH_MAX);
  }
  const halfCharacter = source.search(LONE_SURROGATE);
  if (halfCharacter !== -1) throw unexpectedCharacter(source, halfCharacter);

  const tokens: Token[] = [];
  let offset = 0;
  for (;;) {
    offset += matchAt(SPACE, source, offset)?.length ?? 0;
    if (offset === source.length) return tokens;
    const [token, end] = readToken(source, offset);
    tokens.push(token);
    offset = end;
  }
}

/** For messages, which stay short and printable whatever the expression holds. */
export function show({ kind, text }: Token): string {
  if (kind === "end") return "the end";
  if (kind === "string") return "a string";
  return text.length > SHOWN_LENGTH_MAX ? `"${text.slice(0, SHOWN_LENGTH_MAX)}..."` : `"${text}"`;
}

function readToken(source: string, offset: number): [token: Token, end: number] {
  if (source[offset] === "'" || source[offset] === '"') return readString(source, offset);
  const word = matchAt(WORD, source, offset);
  if (word !== undefined) return [wordToken(word, offset), offset + word.length];
  if (source.startsWith("==", offset))
    throw new SyntaxFault('unexpected "=="; write one "="', offset);
  const symbol = matchAt(SYMBOL, source, offset);
  if (symbol === undefined) throw unexpectedCharacter(source, offset);
  return [{ kind: "symbol", text: symbol, offset }, offset + symbol.length];
}

function wordToken(word: string, offset: number): Token {
  if (KEYWORD.test(word)) return { kind: "symbol", text: word.toUpperCase(), offset };
  return { kind: DIGITS.test(word) ? "integer" : "name", text: word, offset };
}

/** Only the string's own quote is unescaped. Other backslashes stay, for LIKE to read. */
function readString(source: string, offset: number): [token: Token, end: number] {
  const quote = source.charAt(offset);
  let text = "";
  let at = offset + 1;
  while (at < source.length) {
    const character = source.charAt(at);
    const next = source.charAt(at + 1);
    if (character === "\\" || (character === quote && next === quote)) {
      text += next === quote ? quote : character + next;
      at += 2;
    } else if (character === quote) {
      return [{ kind: "string", text, offset }, at + 1];
    } else {
      text += character;
      at += 1;
    }
  }
  throw new SyntaxFault(`this string has no closing ${quote}`, offset);
}

function matchAt(sticky: RegExp, source: string, offset: number): string | undefined {
  sticky.lastIndex = offset;
  return sticky.exec(source)?.[0];
}

function unexpectedCharacter(source: string, offset: number): SyntaxFault {
  const character = source.charAt(offset);
  const code = (source.codePointAt(offset) ?? 0).toString(16).toUpperCase().padStart(4, "0");
  const shown = /[!-~]/.test(character) ? `"${character}"` : `character U+${code}`;
  const hint = HINTS.get(character);
  return new SyntaxFault(`unexpected ${shown}${hint === undefined ? "" : `; ${hint}`}`, offset);
}
