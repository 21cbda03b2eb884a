/*
 * A program is all the expressions that one task needs, such as making a request, and a function
 * that builds the task's result from their values. Expressions are evaluated together and first.
 * Their values are put in place afterwards, so no value is ever read as a template or an expression.
 */

import { type Expression, ExpressionError } from "./expression.ts";
import { splitTemplate, unwrapExpression } from "./parts.ts";

/** What one expression gave: JSON, or no value. `hint` may say why there is none. */
export interface Value {
  readonly json: string | undefined;
  readonly hint?: string;
}

/** Builds a result from the values of a program's expressions. It may throw an `ExpressionError`. */
export type Render<Result> = (values: readonly Value[]) => Result;

export interface Program<Result> {
  readonly expressions: readonly Expression[];
  readonly render: Render<Result>;
}

/** Any JSON value. Each string in it is a template. */
export type JsonTemplate =
  | string
  | number
  | boolean
  | null
  | readonly JsonTemplate[]
  | { readonly [key: string]: JsonTemplate };

/** Encodes a value for its place in a text, or calls `refuse` if it cannot stand there. */
type Encode = (text: string, refuse: (cause: string) => never) => string;

interface TextOptions {
  readonly encodeValue?: Encode;
  /** For the text around the values, which the manifest's author wrote. */
  readonly encodeText?: (text: string) => string;
}

export function compile<Result>(define: (compiler: Compiler) => Render<Result>): Program<Result> {
  const compiler = new Compiler();
  return { render: define(compiler), expressions: compiler.expressions };
}

/** Collects a program's expressions. Each method takes text that has passed validation. */
export class Compiler {
  readonly expressions: Expression[] = [];

  /** An expression field that must give a value. Renders that value's JSON. */
  value(field: string, written: string): Render<string> {
    return this.#required({ field, source: unwrapExpression(written).text });
  }

  /** An expression field whose value is compared as text, so that 1042 equals "1042". */
  key(field: string, written: string): Render<string> {
    const notEmpty: Encode = (text, refuse) => text || refuse("it is empty, and a key must not be");
    return this.#asText({ field, source: unwrapExpression(written).text }, notEmpty);
  }

  /** An expression field such as `when`, where no value counts as false. */
  condition(field: string, written: string): Render<boolean> {
    const index = this.expressions.push({ field, source: unwrapExpression(written).text }) - 1;
    return (values) => isTruthy(JSON.parse(values[index]?.json ?? "false"));
  }

  /** A template whose values become text. */
  text(field: string, template: string, options: TextOptions = {}): Render<string> {
    const parts = splitTemplate(template).map(({ kind, text }): Render<string> => {
      if (kind === "expression") return this.#asText({ field, source: text }, options.encodeValue);
      const encoded = options.encodeText?.(text) ?? text;
      return () => encoded;
    });
    return (values) => parts.map((render) => render(values)).join("");
  }

  /** Renders JSON. A string that is exactly one expression keeps the type of its value. */
  json(field: string, template: JsonTemplate): Render<string> {
    if (typeof template === "string") return this.#jsonString(field, template);
    if (typeof template !== "object" || template === null) return () => JSON.stringify(template);
    if (Array.isArray(template)) {
      const items = template.map((item, index) => this.json(`${field}[${index}]`, item));
      return (values) => `[${items.map((render) => render(values)).join(",")}]`;
    }
    const members = Object.entries(template).map(([key, member]): Render<string> => {
      const render = this.json(`${field}.${key}`, member);
      const name = JSON.stringify(key);
      return (values) => `${name}:${render(values)}`;
    });
    return (values) => `{${members.map((render) => render(values)).join(",")}}`;
  }

  #jsonString(field: string, template: string): Render<string> {
    const [first, second] = splitTemplate(template);
    if (first?.kind === "expression" && second === undefined) {
      return this.#required({ field, source: first.text });
    }
    const render = this.text(field, template);
    return (values) => JSON.stringify(render(values));
  }

  #required(expression: Expression): Render<string> {
    const index = this.expressions.push(expression) - 1;
    return (values) => {
      const { json, hint = "check its paths, or give it a default with ??" } = values[index] ?? {};
      if (json === undefined) throw new ExpressionError(expression, `it has no value; ${hint}`);
      return json;
    };
  }

  #asText(expression: Expression, encode: Encode | undefined): Render<string> {
    const render = this.#required(expression);
    const refuse = (cause: string): never => {
      throw new ExpressionError(expression, cause);
    };
    return (values) => {
      const text = textOf(render(values), refuse);
      return encode ? encode(text, refuse) : text;
    };
  }
}

const NOT_TEXT: Readonly<Record<string, string>> = { "{": "an object", "[": "a list", n: "null" };

/** A number's or a boolean's JSON is its text already, with every digit. */
function textOf(json: string, refuse: (cause: string) => never): string {
  const sort = NOT_TEXT[json.charAt(0)];
  if (sort) return refuse(`it is ${sort}, where a string, a number or a boolean is needed`);
  if (!json.startsWith('"')) return json;
  const text: string = JSON.parse(json);
  return text.isWellFormed()
    ? text
    : refuse("it holds half a character, which UTF-8 cannot encode");
}

/** JSONata's own rule, as its `$boolean` applies it. */
function isTruthy(value: unknown): boolean {
  if (Array.isArray(value)) return value.flat(Number.POSITIVE_INFINITY).some(isTruthy);
  if (typeof value === "object" && value !== null) return Object.keys(value).length > 0;
  return Boolean(value);
}
