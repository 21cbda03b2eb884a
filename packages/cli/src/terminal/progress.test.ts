import { afterEach, expect, test, vi } from "vitest";
import { withProgress } from "./progress.ts";

afterEach(() => void vi.unstubAllGlobals());

async function shownBy(isTTY: boolean, TERM: string) {
  const written: string[] = [];
  const stderr = { isTTY, write: (text: string) => written.push(text) };
  vi.stubGlobal("process", { ...process, stderr, env: { TERM } });
  const failing = withProgress("Replaying", async (onProgress) => {
    onProgress({ done: 0, total: 0 });
    onProgress({ done: 500, total: 2_000 });
    throw new Error("cut short");
  });
  await expect(failing).rejects.toThrow("cut short");
  return written;
}

test("a terminal gets one line, which is wiped before an error is shown", async () => {
  expect(await shownBy(true, "xterm")).toEqual([
    "\r\u001b[KReplaying: 25%, 500 of 2000 looked at",
    "\r\u001b[K",
  ]);
});

test("a pipe and a dumb terminal get nothing", async () => {
  expect(await shownBy(false, "xterm")).toEqual([]);
  expect(await shownBy(true, "dumb")).toEqual([]);
});
