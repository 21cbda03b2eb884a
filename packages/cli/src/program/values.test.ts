import { expect, onTestFinished, test, vi } from "vitest";
import { deadReasons, fieldTests, moment, statusCodes } from "./values.ts";

test.for([
  ["90m", "2026-03-01T10:30:00.000Z"],
  ["P30D", "2026-01-30T12:00:00.000Z"],
  ["999999999999s", "1970-01-01T00:00:00.000Z"],
  ["2026-03-01T14:30+02:00", "2026-03-01T12:30:00.000Z"],
  ["2026-03-01t09:00:01.5z", "2026-03-01T09:00:01.500Z"],
  ["2026-03-01 09:00", new Date(2026, 2, 1, 9).toISOString()],
  ["2026-03-01", new Date(2026, 2, 1).toISOString()],
])("--since %s is %s", ([text, expected]) => {
  vi.useFakeTimers({ now: Date.parse("2026-03-01T12:00Z") });
  onTestFinished(() => void vi.useRealTimers());
  expect(moment(text)).toBe(expected);
});

test.for(["", "5", "yesterday", "-1h", "2026-02-30", "2026-13-01", "2026-03-01T25:00", "1/3/2026"])(
  "--since %j is refused",
  (text) => expect(() => moment(text)).toThrow("a duration such as"),
);

test("--where is split at its first equals sign", () => {
  expect(fieldTests("data.q=a=b", fieldTests("subject="))).toEqual([
    { field: "subject", value: "" },
    { field: "data.q", value: "a=b" },
  ]);
});

test.for(["id", "=a", "id!=a", "data.n!=1", "data.n>=1", "order.id=1"])(
  "--where %j is refused",
  (text) => expect(() => fieldTests(text)).toThrow("FIELD=VALUE"),
);

test("--where with a header's name is refused with the attribute's", () => {
  expect(() => fieldTests("ce-subject=x")).toThrow("write subject for ce-subject");
});

test("codes and reasons add up, and unknown ones are refused", () => {
  expect(statusCodes("500,503", statusCodes("400"))).toEqual([400, 500, 503]);
  expect(deadReasons("loop,reply", deadReasons("status"))).toEqual(["status", "loop", "reply"]);
  expect(() => statusCodes("5xx")).toThrow("status code");
  expect(() => deadReasons("status,slow")).toThrow("one of status, network");
});
