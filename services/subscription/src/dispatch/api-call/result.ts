/** Works out what a `result` keeps of a response. */

import { compile, type Input, inputWith, type Program } from "@millrace/expressions";
import type { ResultSpec } from "@millrace/model";
import type { Response } from "../transport/call.ts";
import { bodyAsJson } from "../transport/response-body.ts";

/** The JSON for each name in `data` that the result sets. */
export type Members = readonly (readonly [name: string, json: string])[];

export function compileResult(parts: Exclude<ResultSpec, string>): Program<Members> {
  return compile((compiler) => {
    const members = Object.entries(parts).map(([name, template]) => ({
      name,
      render: compiler.json(`result.${name}`, template),
    }));
    return (values) => members.map(({ name, render }) => [name, render(values)]);
  });
}

/** The value of `$response`. */
export function responseInput(response: Response): Input {
  const headers = new Map<string, string>();
  for (const [name, value] of response.headers) {
    const earlier = headers.get(name);
    headers.set(name, earlier === undefined ? value : `${earlier}, ${value}`);
  }
  const members = { status: response.status, headers: Object.fromEntries(headers) };
  return inputWith(members, "body", bodyAsJson(response));
}
