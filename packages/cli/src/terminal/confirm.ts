import { createInterface } from "node:readline";

export function canAsk(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** Asks on standard error. Only "y" or "yes" agrees, so Enter and the end of input both decline. */
export async function confirm(question: string): Promise<boolean> {
  process.stderr.write(`${question} [y/N] `);
  for await (const answer of createInterface({ input: process.stdin, terminal: false })) {
    // An open standard input would keep the command from ending.
    process.stdin.destroy();
    return /^y(?:es)?$/i.test(answer.trim());
  }
  process.stderr.write("\n");
  return false;
}
