import { afterEach, expect, test, vi } from "vitest";
import { dueText, exactTime, fullTime } from "./time-text.ts";

afterEach(() => void vi.unstubAllEnvs());

const TIME = "2026-03-01T23:30:05.000Z";

test.for([
  ["UTC", "2026-03-01 23:30:05Z"],
  ["Asia/Kolkata", "2026-03-02 05:00:05+05:30"],
  ["America/St_Johns", "2026-03-01 20:00:05-03:30"],
])("in %s, a full time is %s", ([zone, text]) => {
  vi.stubEnv("TZ", zone);

  expect(fullTime(TIME)).toBe(text);
});

test.for([
  ["UTC", "2026-03-02 00:10:00.250"],
  ["Europe/Berlin", "01:10:00.250"],
])("in %s, the day is shown only if it is another", ([zone, text]) => {
  vi.stubEnv("TZ", zone);

  expect(exactTime("2026-03-02T00:10:00.250Z", TIME)).toBe(text);
});

test.for([
  ["2026-03-01T23:30:45.000Z", "at 23:30:45, in 40s"],
  ["2026-03-02T02:30:05.000Z", "at 2026-03-02 02:30:05, in 3h"],
  ["2026-03-01T23:30:00.000Z", "due since 23:30:00"],
])("an attempt at %s is %s", ([time, text]) => {
  vi.stubEnv("TZ", "UTC");

  expect(dueText(time, TIME)).toBe(text);
});
