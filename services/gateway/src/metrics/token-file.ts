import type { Metrics } from "@millrace/runtime/metrics";
import type { TokenFile } from "../access/tokens/token-file.ts";

/** Whoever removed a token in a broken edit must learn that it still works. */
export function reportTokenFile(metrics: Metrics, tokens: TokenFile): void {
  const broken = metrics.gauge({
    name: "millrace_tokens_file_broken",
    help: "1 while the --tokens file cannot be used, and its earlier tokens stay in force.",
  });
  metrics.onScrape(() => broken({}, Number(tokens.isBroken)));
}
