import { printable } from "./text.ts";

/** A status message as lines. A manifest that it suggests is set out so that it can be pasted. */
export function explanation(message: string): string[] {
  const [, lead, manifest] = /^(.*; apply) \{(apiVersion: .*)\}$/.exec(message) ?? [];
  if (lead === undefined || manifest === undefined) return [printable(message)];
  const fields = manifest.split(/, (?=kind:|metadata:|spec:)/);
  return [`${lead}:`, ...fields.map((field) => `  ${field}`)].map(printable);
}
