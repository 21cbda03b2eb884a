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
