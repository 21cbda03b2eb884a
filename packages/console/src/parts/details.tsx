import type { Detail } from "@millrace/model";
import { sentence } from "../text/wording.ts";
import type { Fact } from "./basics.tsx";

/** The facts that `describe` prints about a spec, for a list of `Facts`. */
export function factsOf(details: readonly Detail[]): Fact[] {
  return details.map(({ label, lines, isCode }) => [
    label === "url" ? "URL" : sentence(label),
    isCode ? lines.map((line) => <code class="line">{line || " "}</code>) : lines.join("\n"),
  ]);
}
