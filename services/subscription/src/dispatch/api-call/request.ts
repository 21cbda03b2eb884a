/** Builds the plain HTTP request that a `request` describes. Every value is encoded for its place. */

import { type CloudEvent, type HeaderList, NO_BODY } from "@millrace/events";
import { type Compiler, compile, type Program, type Render } from "@millrace/expressions";
import type { RequestSpec } from "@millrace/model";
import type { PlainRequest } from "../transport/call.ts";

type Refuse = (cause: string) => never;
type Templates = Readonly<Record<string, string>>;

interface Body {
  readonly type: string | undefined;
  readonly bytes: Uint8Array;
}

/** The program's result still needs the event, whose data is the body unless the spec has one. */
export type RequestProgram = Program<(event: CloudEvent) => PlainRequest>;

export function compileRequest(spec: RequestSpec): RequestProgram {
  const { method = "POST" } = spec;
  const hasBodyByDefault = method !== "GET" && method !== "DELETE";

  return compile((compiler) => {
    const renderPath = compiler.text("request.path", spec.path ?? "", PATH_ENCODING);
    const renderQuery = parameters(compiler, "request.query", spec.query ?? {});
    const renderHeaders = headersOf(compiler, spec.headers ?? {});
    const renderBody = bodyOf(compiler, spec);

    return (values) => {
      const [path, query, own] = [renderPath(values), renderQuery(values), renderHeaders(values)];
      const written = renderBody?.(values);
      return (event) => {
        const body = written ?? (hasBodyByDefault ? dataOf(event) : undefined);
        const headers = withContentType(own, body?.type);
        return { method, path, query, headers, body: body?.bytes ?? NO_BODY };
      };
    };
  });
}

const PATH_ENCODING = {
  encodeValue(text: string, refuse: Refuse): string {
    // Servers drop or resolve these, so the request would go to another resource.
    if (text === "") refuse("it is empty, and a part of a path must not be");
    if (text === "." || text === "..") refuse(`it is "${text}", which cannot be a part of a path`);
    return encodeURIComponent(text);
  },
  /** The author's own escapes, such as `%2F`, stay as they are. */
  encodeText: (text: string): string => encodeURI(text).replaceAll("%25", "%"),
};

/** Renders `a=1&b=2`, for a query or a form. */
function parameters(compiler: Compiler, field: string, templates: Templates): Render<string> {
  const pairs = Object.entries(templates).map(([name, template]): Render<string> => {
    const render = compiler.text(`${field}.${name}`, template);
    return (values) => `${percentEncode(name)}=${percentEncode(render(values))}`;
  });
  return (values) => pairs.map((render) => render(values)).join("&");
}

function percentEncode(text: string): string {
  return encodeURIComponent(text.toWellFormed());
}

function headersOf(compiler: Compiler, templates: Templates): Render<HeaderList> {
  const headers = Object.entries(templates).map(([name, template]) => ({
    name,
    render: compiler.text(`request.headers.${name}`, template, { encodeValue: headerText }),
  }));
  return (values) => headers.map(({ name, render }) => [name, render(values)]);
}

function headerText(text: string, refuse: Refuse): string {
  if (!/[^\t -~]/.test(text)) return text;
  return refuse("a header holds only one line of printable ASCII; use $encodeUrlComponent()");
}

function bodyOf(compiler: Compiler, { json, form, text }: RequestSpec): Render<Body> | undefined {
  const typed =
    (type: string, render: Render<string>): Render<Body> =>
    (values) => ({ type, bytes: Buffer.from(render(values)) });

  if (json !== undefined) return typed("application/json", compiler.json("request.json", json));
  if (form !== undefined) {
    return typed("application/x-www-form-urlencoded", parameters(compiler, "request.form", form));
  }
  if (text === undefined) return undefined;
  return typed("text/plain; charset=utf-8", compiler.text("request.text", text));
}

function dataOf({ attributes, data, dataForm }: CloudEvent): Body | undefined {
  // A JSON event need not say that its data is JSON.
  const implied = dataForm === "json" ? "application/json" : undefined;
  return data && { type: attributes.get("datacontenttype")?.toString() ?? implied, bytes: data };
}

function withContentType(headers: HeaderList, type: string | undefined): HeaderList {
  const isSet = headers.some(([name]) => name.toLowerCase() === "content-type");
  return type === undefined || isSet ? headers : [...headers, ["Content-Type", type]];
}
