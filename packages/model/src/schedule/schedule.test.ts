import { expect, test } from "vitest";
import { nextTick, readSchedule } from "./index.ts";

function ticks(schedule, timezone, after, count) {
  const reading = readSchedule({ schedule, timezone });
  if (reading.kind !== "valid") throw new Error(reading.problem);
  let tick = Date.parse(`${after}Z`);
  return Array.from({ length: count }, () => {
    tick = nextTick(reading.schedule, tick);
    return new Date(tick).toISOString().slice(5, 19).replace(/:00$/, "");
  });
}

// It starts at midnight on a Thursday.
test.each([
  ["* * * * *", ["01-01T00:01", "01-01T00:02"]],
  ["*/20 * * * * *", ["01-01T00:00:20", "01-01T00:00:40", "01-01T00:01"]],
  [" 5/25\t* * * ? ", ["01-01T00:05", "01-01T00:30", "01-01T00:55", "01-01T01:05"]],
  ["*/90 * * * *", ["01-01T01:00", "01-01T02:00"]],
  ["0 9-17/4,10 * * *", ["01-01T09:00", "01-01T10:00", "01-01T13:00", "01-01T17:00"]],
  ["0 0 * feb Mon-TUE", ["02-02T00:00", "02-03T00:00", "02-09T00:00"]],
  ["0 0 3 * MON", ["01-03T00:00", "01-05T00:00", "01-12T00:00"]],
  ["0 0 */10 * MON", ["01-05T00:00", "01-11T00:00", "01-12T00:00"]],
  ["0 0 */1 * MON", ["01-05T00:00", "01-12T00:00"]],
  ["0 0 3 * 0-6", ["01-02T00:00", "01-03T00:00"]],
  ["0 0 * * */3", ["01-03T00:00", "01-04T00:00", "01-07T00:00"]],
  ["0 0 31 2 1", ["02-02T00:00"]],
  ["0 0 29 2 *", ["02-29T00:00"]],
  ["@hourly", ["01-01T01:00"]],
  ["@midnight", ["01-02T00:00"]],
  ["@weekly", ["01-04T00:00"]],
  ["@monthly", ["02-01T00:00"]],
  ["CRON_TZ=Asia/Kolkata 0 9 * * *", ["01-01T03:30"]],
  ["TZ=Asia/Tokyo @daily", ["01-01T15:00"]],
])("%j ticks at %j", (schedule, expected) => {
  expect(ticks(schedule, undefined, "2026-01-01T00:00", expected.length)).toEqual(expected);
});

// In 2026, Paris skips 02:00 to 03:00 on 29 March, and has that hour twice on 25 October.
test.each([
  ["0 9 * * *", "03-28T00:00", ["03-28T08:00", "03-29T07:00"]],
  ["30 2 * * *", "03-28T00:00", ["03-28T01:30", "03-29T01:00", "03-30T00:30"]],
  ["30 2,14 * * *", "03-29T00:00", ["03-29T12:30"]],
  ["*/30 * * * *", "03-29T00:00", ["03-29T00:30", "03-29T01:00", "03-29T01:30"]],
  ["30 2 * * *", "10-25T00:00", ["10-25T00:30", "10-26T01:30"]],
  ["30 2 * * *", "10-25T01:10", ["10-26T01:30"]],
  ["30 2,14 * * *", "10-25T00:00", ["10-25T00:30", "10-25T01:30", "10-25T13:30"]],
  ["@hourly", "10-24T23:30", ["10-25T00:00", "10-25T01:00", "10-25T02:00"]],
  ["* * * * * *", "10-25T00:59:58", ["10-25T00:59:59", "10-25T01:00", "10-25T01:00:01"]],
])("as the clocks change in Paris, %j after %s UTC ticks at %j", (schedule, after, expected) => {
  expect(ticks(schedule, "Europe/Paris", `2026-${after}`, expected.length)).toEqual(expected);
});

test.each([
  ["* * * *", "must have 5 fields"],
  ["0 0 0 1 1 * 2030", "not 7"],
  ["2030-01-01T00:00:00", "not 1"],
  ["60 * * * *", '"60" for the minute; expected 0 to 59'],
  ["0 0 0 * *", "day of the month; expected 1 to 31"],
  ["0 0 * * 7", "expected 0 to 6, or SUN to SAT"],
  ["0 0 * MON *", "expected 1 to 12, or JAN to DEC"],
  ["0 0 L * *", '"L" for the day of the month'],
  ["0 0 15W * *", '"15W"'],
  ["0 0 * * 5#2", '"5#2"'],
  ["0 0 1 * +MON", '"+MON"'],
  ["0 0 * * FRI-MON", "backwards"],
  ["*/0 * * * *", "at least 1"],
  ["@every 5s", "cannot use @every"],
  ["@reboot", "must be fields or @hourly"],
  ["0 0 30 2 *", "never fires"],
  ["0 0 31 4,6 ?", "never fires"],
  ["CRON_TZ=UTC", "not 0"],
  ["CRON_TZ=Mars/Base * * * * *", "unknown time zone"],
])("the schedule %j is refused", (schedule, problem) => {
  const expected = { field: "schedule", problem: expect.stringContaining(problem) };
  expect(readSchedule({ schedule })).toMatchObject(expected);
});

test.each(["Mars/Base", "+01:00", " UTC"])("the time zone %j is refused", (timezone) => {
  expect(readSchedule({ schedule: "@daily", timezone })).toMatchObject({ field: "timezone" });
});
