import type { OnProgress } from "@millrace/api";

const CLEAR_LINE = "\r\u001b[K";

/** Shows how far `work` is on one line of standard error, if that is a terminal, and then wipes it. */
export async function withProgress<Result>(
  activity: string,
  work: (onProgress: OnProgress) => Promise<Result>,
): Promise<Result> {
  const { stderr, env } = process;
  let isShown = false;
  try {
    return await work(({ done, total }) => {
      if (!stderr.isTTY || env.TERM === "dumb" || total === 0) return;
      isShown = true;
      const share = Math.floor((100 * done) / total);
      stderr.write(`${CLEAR_LINE}${activity}: ${share}%, ${done} of ${total} looked at`);
    });
  } finally {
    if (isShown) stderr.write(CLEAR_LINE);
  }
}
