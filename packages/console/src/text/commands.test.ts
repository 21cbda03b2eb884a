import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { commandLine, dataFlag, selected } from "./commands.ts";

test("a shell reads back the words of a command", () => {
  const words = ["it's", "$HOME `true` $(true)", "two\nlines", "*", "", 'a "b" \\', "é; true"];
  const line = commandLine(words, "http://[::1]:80");
  const script = String.raw`millrace() { printf '%s\0' "$@"; }; ${line}`;
  const read = execFileSync("sh", ["-c", script], { encoding: "utf8" }).split("\0").slice(0, -1);
  expect(read).toEqual([...words, "--server", "http://[::1]:80"]);
});

test("the usual server goes without saying, and no control character is pasted", () => {
  expect(commandLine(["a\u001b"], "http://127.0.0.1:7070")).toBe(String.raw`millrace 'a\u001b'`);
});

test.each(["@home", "-", "a\r\n", "x".repeat(301)])("data %# needs a file", (data) => {
  expect(dataFlag(data)).toEqual(["--data", "@FILE"]);
});

test("a Broker's own letters are named without its Triggers'", () => {
  const own = { kind: "Broker", namespace: "default", name: "hub", unroutable: true };
  expect(selected(own)).toEqual(["broker/hub", "--unroutable"]);
});
