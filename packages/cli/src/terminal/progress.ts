import type { OnProgress } from "@millrace/api";
import { tell } from "./output.ts";

const CLEAR_LINE = "\r\u001b[K";

function canRedraw(): boolean {
  return process.stderr.isTTY && process.env.TERM !== "dumb";
}

/** Writes a message in the place of the progress line, which is then drawn again below it. */
export function tellAboveProgress(text: string): void {
  tell(canRedraw() ? CLEAR_LINE + text : text);
}

/** A log gets a line of a long job's progress only this often. */
const LOG_LINE_MS = 2_000;

/** Lets `work` say how far it is: on one line of a terminal, or else in a line now and then. */
export async function withStatusLine<Result>(
  work: (show: (text: string) => void) => Promise<Result>,
): Promise<Result> {
  let toldAtMs = performance.now();
  try {
    return await work((text) => {
      if (canRedraw()) return void process.stderr.write(CLEAR_LINE + text);
      if (performance.now() - toldAtMs < LOG_LINE_MS) return;
      toldAtMs = performance.now();
      tell(text);
    });
  } finally {
    if (canRedraw()) process.stderr.write(CLEAR_LINE);
  }
}

/** Shows how far `work` is on one line of standard error, if that is a terminal, and then wipes it. */
export async function withProgress<Result>(
  activity: string,
  work: (onProgress: OnProgress) => Promise<Result>,
): Promise<Result> {
  const { stderr } = process;
  let isShown = false;
  try {
    return await work(({ done, total }) => {
      if (!canRedraw() || total === 0) return;
      isShown = true;
      const share = Math.floor((100 * done) / total);
      stderr.write(`${CLEAR_LINE}${activity}: ${share}%, ${done} of ${total} looked at`);
    });
  } finally {
    if (isShown) stderr.write(CLEAR_LINE);
  }
}
