import { createEvent } from "@millrace/events";
import { ExpressionError } from "@millrace/expressions";
import fc from "fast-check";
import { expect, test } from "vitest";
import { withPathAndQuery } from "../transport/call.ts";
import { compileRequest } from "./request.ts";
import { requestText } from "./request-text.ts";

const RUNS = { seed: 15, numRuns: 1_000 };
const EVENT = createEvent({ datacontenttype: "text/csv" }, Buffer.from("a,b"));

/** The request when every expression has the value `json`, or the failure's message. */
function built(spec, json = '"x"') {
  const { expressions, render } = compileRequest(spec);
  try {
    return render(expressions.map(() => ({ json })))(EVENT);
  } catch (error) {
    if (error instanceof ExpressionError) return error.message;
    throw error;
  }
}

const TRICKS = ["/", "..", ".", "?", "#", "&", "=", "%2F", "%2e", "\\", "@", "//", "+", " ", ";"];
const text = fc
  .array(
    fc.oneof(
      fc.constantFrom(...TRICKS, "\r\n", "\0", '"', "}", "{% id %}", "$&", "\ud800"),
      fc.string({ unit: "binary", maxLength: 3 }),
    ),
    { maxLength: 4 },
  )
  .map((parts) => parts.join(""));

test("a value stays one segment of a path, on the same host", () => {
  fc.assert(
    fc.property(text, (value) => {
      const request = built({ path: "/stock/{% v %}/count" }, JSON.stringify(value));
      const isUsable = !["", ".", ".."].includes(value) && value.isWellFormed();
      expect(typeof request).toBe(isUsable ? "object" : "string");
      if (typeof request === "string") return;
      const url = new URL(withPathAndQuery("http://api.test/v1/?key=1", request));
      expect([url.host, url.search, url.hash]).toEqual(["api.test", "?key=1", ""]);
      expect(url.pathname.split("/").map(decodeURIComponent)).toEqual([
        "",
        "v1",
        "stock",
        value,
        "count",
      ]);
    }),
    RUNS,
  );
});

test("a value stays one parameter of a query and of a form", () => {
  fc.assert(
    fc.property(
      text.filter((value) => value.isWellFormed()),
      (value) => {
        const fields = { "a&b": "<{% v %}>", z: "1" };
        const request = built({ query: fields, form: fields }, JSON.stringify(value));
        const expected = [
          ["a&b", `<${value}>`],
          ["z", "1"],
        ];
        const url = new URL(withPathAndQuery("http://api.test/v1?key=1", request));
        expect([url.pathname, ...url.searchParams]).toEqual(["/v1", ["key", "1"], ...expected]);
        expect([...new URLSearchParams(Buffer.from(request.body).toString())]).toEqual(expected);
      },
    ),
    RUNS,
  );
});

test("a value stays inside its header, or fails", () => {
  fc.assert(
    fc.property(text, (value) => {
      const request = built(
        { method: "GET", headers: { "X-A": "<{% v %}>" } },
        JSON.stringify(value),
      );
      const sent = expect.objectContaining({ headers: [["X-A", `<${value}>`]] });
      const refused = expect.stringMatching(/^request.headers.X-A: /);
      expect(request).toEqual(/^[\t -~]*$/.test(value) ? sent : refused);
    }),
    RUNS,
  );
});

test("a value stays in its place in a JSON body", () => {
  fc.assert(
    fc.property(
      text.filter((value) => value.isWellFormed()),
      fc.jsonValue(),
      (value, any) => {
        const bodyOf = (json, given) =>
          JSON.parse(built({ json }, JSON.stringify(given)).body.toString());
        expect(bodyOf({ a: "<{% v %}>", z: [1, null] }, value)).toEqual({
          a: `<${value}>`,
          z: [1, null],
        });
        expect(JSON.stringify(bodyOf({ a: ["{% v %}"], z: true }, any))).toBe(
          JSON.stringify({ a: [any], z: true }),
        );
      },
    ),
    RUNS,
  );
});

test("a long number keeps its digits in every place", () => {
  const [id, v] = ["9007199254740993", "{% v %}"];
  const request = built({ path: v, query: { q: v }, headers: { h: v }, json: [v, `#${v}`] }, id);
  expect(requestText("http://api.test", request)).toBe(
    `POST http://api.test/${id}?q=${id}\nh: ${id}\nContent-Type: application/json\n\n[${id},"#${id}"]`,
  );
});

test.for([
  [{}, "POST http://api.test/v1\nContent-Type: text/csv\n\na,b"],
  [{ method: "GET", path: "café 1/a%2Fb/" }, "GET http://api.test/v1/caf%C3%A9%201/a%2Fb/"],
  [
    { method: "DELETE", headers: { "X-Api-Key": "k" } },
    "DELETE http://api.test/v1\nX-Api-Key: [hidden]",
  ],
  [
    { method: "DELETE", json: false },
    "DELETE http://api.test/v1\nContent-Type: application/json\n\nfalse",
  ],
  [
    { text: "<a/>", headers: { "content-type": "text/xml" } },
    "POST http://api.test/v1\ncontent-type: text/xml\n\n<a/>",
  ],
] as const)("%j is sent as %j", ([spec, shown]) => {
  expect(requestText("http://api.test/v1", built(spec))).toBe(shown);
});

test.for(["null", "{}", "[1]"])("%s cannot become text", (json) => {
  expect(built({ text: "{% data.x %}" }, json)).toMatch(
    /^request.text: {% data.x %}: it is .*, where a string, a number or a boolean is needed$/,
  );
});
