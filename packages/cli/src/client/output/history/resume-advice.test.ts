import { execFileSync } from "node:child_process";
import { printable } from "@millrace/model/text";
import { DEFAULT_SERVER } from "@millrace/operations";
import { afterEach, expect, test, vi } from "vitest";
import { resendLine } from "./resume-advice.ts";

afterEach(() => void vi.unstubAllEnvs());

const TRIGGER = { kind: "Trigger", namespace: "default", name: "mail", resume: "t1" } as const;
const DEFAULTS = { server: DEFAULT_SERVER };

test("the line has every flag that was given, and no default", () => {
  vi.stubEnv("MILLRACE_SERVER", "");
  const [since, until] = ["2026-03-01T12:00:00.000Z", "2026-03-01T13:00:00.000Z"];
  const command = { ...TRIGGER, namespace: "shop", step: "0", run: "r1", since, until, rate: 0.5 };

  expect(resendLine({ ...TRIGGER, run: "r1" }, DEFAULTS)).toBe(
    "millrace resend trigger/mail --run r1 --resume t1",
  );
  expect(resendLine(command, { server: "http://mesh:1", output: "json" })).toBe(
    `millrace resend trigger/mail -n shop --step 0 --run r1 --since ${since} --until ${until} ` +
      "--rate 0.5 --server http://mesh:1 -o json --resume t1",
  );
});

test("the default server is named if the environment names another", () => {
  vi.stubEnv("MILLRACE_SERVER", "http://mesh:1");

  expect(resendLine(TRIGGER, DEFAULTS)).toContain(`--server ${DEFAULT_SERVER}`);
});

test.for(["", "a b", "it's", '$HOME `id` "x" \\ *', "é😀", "a\nb'\u001b[31m\\", "\u202ea1"])(
  "a shell reads %j back, and a terminal obeys none of it",
  (value) => {
    const line = resendLine({ ...TRIGGER, where: [{ field: "data.a[0]", value }] }, DEFAULTS);

    const script = `millrace() { printf %s "$4"; }; ${line}`;
    expect(execFileSync("bash", ["-c", script], { encoding: "utf8" })).toBe(`data.a[0]=${value}`);
    expect(printable(line)).toBe(line);
  },
);
