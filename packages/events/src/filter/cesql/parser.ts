import { type Expression, parseInteger, type Value } from "./evaluation.ts";
import { BUILT_INS, type BuiltIn, call, missingFunction } from "./functions.ts";
import { NESTING_MAX, PATTERN_LENGTH_MAX } from "./limits.ts";
import {
  among,
  attribute,
  chain,
  exists,
  LEVELS,
  like,
  LOGIC,
  negate,
  not,
  type Step,
} from "./operators.ts";
import { type Remark, show, SyntaxFault, type Token, tokenize } from "./tokens.ts";

interface Parsed {
  readonly expression: Expression;
  readonly badCall: Remark | undefined;
  readonly pitfall: Remark | undefined;
}

const FUNCTION_NAME = /^[a-z][a-z_]*$/i;
const ORDERINGS: readonly string[] = ["<", "<=", ">", ">="];

/** Throws a `SyntaxFault`. */
export function parse(source: string): Parsed {
  return new Parser(source).parse();
}

/** A recursive-descent parser, which builds closures directly, with no syntax tree in between. */
class Parser {
  readonly #tokens: readonly Token[];
  readonly #end: Token;
  #position = 0;
  #nesting = 0;
  #badCall: Remark | undefined;
  #pitfall: Remark | undefined;

  constructor(source: string) {
    this.#tokens = tokenize(source);
    this.#end = { kind: "end", text: "", offset: source.trimEnd().length };
  }

  parse(): Parsed {
    const expression = this.#binary();
    if (this.#peek().kind !== "end") throw expected("an operator", this.#peek());
    return { expression, badCall: this.#badCall, pitfall: this.#pitfall };
  }

  #binary(tightness = 0): Expression {
    const level = LEVELS[tightness];
    if (level === undefined) return this.#postfix();
    const start = this.#position;
    const first = this.#binary(tightness + 1);
    const firstSymbol = this.#symbol();
    const steps: Step[] = [];
    for (;;) {
      const symbol = this.#symbol();
      const operator = level.operators.get(symbol);
      if (operator === undefined) return chain(first, steps, level.zero);
      const isOrdering = ORDERINGS.includes(symbol);
      if (isOrdering) this.#noteIfText(start, symbol);
      const { offset } = this.#take();
      if (level === LOGIC && symbol !== firstSymbol) {
        const message = `${firstSymbol} and ${symbol} apply from left to right; add parentheses`;
        this.#pitfall ??= { message, offset };
      }
      const rightStart = this.#position;
      steps.push(operator(this.#binary(tightness + 1)));
      if (isOrdering) this.#noteIfText(rightStart, symbol);
    }
  }

  /** For the operand of an ordering that was just read, from `start` on. */
  #noteIfText(start: number, symbol: string): void {
    const token = this.#position === start + 1 ? this.#tokens[start] : undefined;
    if (token?.kind !== "string" || parseInteger(token.text) !== undefined) return;
    const message = `"${symbol}" compares only integers, so with this string it matches no event`;
    this.#pitfall ??= { message, offset: token.offset };
  }

  /** An operand, with any LIKE and IN that follow it. */
  #postfix(): Expression {
    const { offset } = this.#peek();
    const startsWithNot = this.#symbol() === "NOT";
    const first = this.#unary();
    if (startsWithNot && !this.#endsCondition()) {
      const message = "NOT applies only to the value right after it; add parentheses";
      this.#pitfall ??= { message, offset };
    }
    const steps: Step[] = [];
    for (;;) {
      const isNegated = this.#accept("NOT");
      if (this.#accept("LIKE")) steps.push(like(this.#pattern(), isNegated));
      else if (this.#accept("IN")) steps.push(among(this.#members(), isNegated));
      else if (isNegated) throw expected("LIKE or IN after NOT", this.#peek());
      else return chain(first, steps, false);
    }
  }

  #endsCondition(): boolean {
    const symbol = this.#symbol();
    return symbol === "" || symbol === ")" || symbol === "," || LOGIC.operators.has(symbol);
  }

  #unary(): Expression {
    const token = this.#take();
    if (token.kind === "string") return constant(token.text);
    if (token.kind === "integer") return integer(token.text, token);
    if (token.kind === "name") {
      return this.#symbol() === "(" ? this.#call(token) : attribute(attributeName(token));
    }
    // The sign belongs to the literal, or the lowest integer could not be written.
    if ((token.text === "-" || token.text === "+") && this.#peek().kind === "integer") {
      return integer(token.text + this.#take().text, token);
    }
    switch (token.text) {
      case "TRUE":
      case "FALSE":
        return constant(token.text === "TRUE");
      case "EXISTS":
        return exists(attributeName(this.#take()));
      case "NOT":
        return this.#nested(token, () => chain(this.#unary(), [not], false));
      case "-":
        return this.#nested(token, () => chain(this.#unary(), [negate], 0));
      case "(": {
        const inner = this.#nested(token, () => this.#binary());
        this.#expect(")", 'an operator or ")"');
        return inner;
      }
      default:
        throw expected("a value", token);
    }
  }

  #call(name: Token): Expression {
    if (!FUNCTION_NAME.test(name.text)) throw expected("a function's name", name);
    const opening = this.#take();
    const operands = this.#accept(")") ? [] : this.#list(opening);
    const builtIn = BUILT_INS.get(name.text.toUpperCase());
    if (builtIn === undefined) {
      const known = [...BUILT_INS.keys()].join(", ");
      return this.#missing(name, `there is no function ${show(name)}; there are ${known}`);
    }
    if (operands.length < builtIn.argumentsMin || operands.length > builtIn.argumentsMax) {
      return this.#missing(name, `${show(name)} takes ${arity(builtIn)}, not ${operands.length}`);
    }
    return call(builtIn, operands);
  }

  #missing({ offset }: Token, message: string): Expression {
    this.#badCall ??= { message, offset };
    return missingFunction;
  }

  #pattern(): string {
    const token = this.#take();
    if (token.kind !== "string") throw expected("a pattern in quotes", token);
    if (token.text.length > PATTERN_LENGTH_MAX) {
      const message = `a pattern may have at most ${PATTERN_LENGTH_MAX} characters`;
      throw new SyntaxFault(message, token.offset);
    }
    return token.text;
  }

  #members(): Expression[] {
    return this.#list(this.#expect("(", "a list in parentheses"));
  }

  /** One or more expressions, and the closing parenthesis. */
  #list(opening: Token): Expression[] {
    const items: Expression[] = [];
    do items.push(this.#nested(opening, () => this.#binary()));
    while (this.#accept(","));
    this.#expect(")", 'an operator, "," or ")"');
    return items;
  }

  #nested(opening: Token, read: () => Expression): Expression {
    if (++this.#nesting > NESTING_MAX) {
      throw new SyntaxFault(`an expression may nest at most ${NESTING_MAX} deep`, opening.offset);
    }
    const expression = read();
    this.#nesting--;
    return expression;
  }

  #peek(): Token {
    return this.#tokens[this.#position] ?? this.#end;
  }

  /** The next token if it is a symbol, or else the empty string. */
  #symbol(): string {
    const { kind, text } = this.#peek();
    return kind === "symbol" ? text : "";
  }

  #take(): Token {
    return this.#tokens[this.#position++] ?? this.#end;
  }

  #accept(symbol: string): boolean {
    if (this.#symbol() !== symbol) return false;
    this.#position++;
    return true;
  }

  #expect(symbol: string, wanted: string): Token {
    if (this.#symbol() !== symbol) throw expected(wanted, this.#peek());
    return this.#take();
  }
}

function constant(value: Value): Expression {
  return () => value;
}

function integer(text: string, { offset }: Token): Expression {
  const value = parseInteger(text);
  if (value !== undefined) return constant(value);
  throw new SyntaxFault("an integer must be from -2147483648 to 2147483647", offset);
}

function attributeName(token: Token): string {
  if (token.kind === "name" && !token.text.includes("_")) return token.text.toLowerCase();
  throw expected("an attribute's name, of letters and digits", token);
}

function arity({ argumentsMin, argumentsMax }: BuiltIn): string {
  if (argumentsMax === Infinity) return `${argumentsMin} or more arguments`;
  if (argumentsMax > argumentsMin) return `${argumentsMin} or ${argumentsMax} arguments`;
  return argumentsMin === 1 ? "1 argument" : `${argumentsMin} arguments`;
}

function expected(wanted: string, found: Token): SyntaxFault {
  return new SyntaxFault(`expected ${wanted}, found ${show(found)}`, found.offset);
}
