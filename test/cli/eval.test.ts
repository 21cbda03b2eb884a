import { expect, test } from "vitest";
import { millrace } from "../harness/index.ts";

const DATA = ["--data", '{"id": 9007199254740993, "items": [{"qty": 2}, {"qty": 3}]}'];

test.for([
  ["data.id", 0, "9007199254740993\n", ""],
  [
    '{ "all": $sum(data.items.qty), "no": "#" & data.id }',
    0,
    '{"all":5,"no":"#9007199254740993"}\n',
    "",
  ],
  ["Order {% data.id %}\u001b", 0, '"Order 9007199254740993\\u001b"\n', ""],
  ["data.idd", 1, "", 'data has no "idd", only id, items'],
  ["data.idd > 500", 1, "", 'data has no "idd", only id, items'],
  ["data.id and\n  ) 1", 2, "", "(line 2, column 3)"],
] as const)("eval %j", async ([source, code, stdout, stderr]) => {
  expect(await millrace(["eval", source, ...DATA])).toEqual({
    code,
    stdout,
    stderr: expect.stringContaining(stderr),
  });
});

test("eval prints a line for each event in a file", async () => {
  const events = ["a", "b"].map((id) =>
    JSON.stringify({ specversion: "1.0", id, source: "s", type: "t" }),
  );
  const { stdout } = await millrace(["eval", "id", "-f", "-"], {
    stdin: `\ufeff${events.join("\r\n")}\r\n`,
  });
  expect(stdout).toBe('"a"\n"b"\n');
});
