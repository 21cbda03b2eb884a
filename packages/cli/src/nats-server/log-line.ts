type LogLine =
  | { readonly kind: "listening"; readonly port: number }
  | { readonly kind: "routine" }
  | { readonly kind: "problem"; readonly text: string };

/** Reads `[pid] [LEVEL] text`. A line of any other shape, such as a panic's, is a problem. */
export function parseLogLine(line: string): LogLine {
  const [, level, text = line] = /^\[\d+\] \[([A-Z]{3})\] ?(.*)$/.exec(line) ?? [];
  if (text.trim() === "") return { kind: "routine" };
  if (level !== "INF") return { kind: "problem", text };

  const port = /^Listening for client connections on .*:(\d+)$/.exec(text)?.[1];
  return port === undefined ? { kind: "routine" } : { kind: "listening", port: Number(port) };
}
