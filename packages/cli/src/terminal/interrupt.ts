const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/**
 * Calls `tellNote` if a signal comes during `work`. The process then dies of that signal as it would
 * have anyway, which is how a shell knows to stop the script around it.
 */
export async function withInterruptNote<Result>(
  tellNote: () => void,
  work: () => Promise<Result>,
): Promise<Result> {
  function stopListening(): void {
    for (const signal of SIGNALS) process.off(signal, onSignal);
  }
  function onSignal(signal: NodeJS.Signals): void {
    // The cursor is after the progress, or after the ^C that the terminal has echoed.
    if (process.stderr.isTTY) process.stderr.write("\n");
    tellNote();
    stopListening();
    process.stderr.write("", () => process.kill(process.pid, signal));
  }

  for (const signal of SIGNALS) process.on(signal, onSignal);
  try {
    return await work();
  } finally {
    stopListening();
  }
}
