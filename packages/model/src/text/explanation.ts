import { printable } from "./text.ts";

/**
 * A manifest that would fix a problem. It holds the parts of the message that it goes with, so that
 * a screen can lay them out without parsing that message.
 */
export interface Suggestion {
  /** What is wrong, in short. */
  readonly problem: string;
  /** What the message adds to `problem`, after a comma. */
  readonly detail: string;
  /** The manifest as YAML, with one top-level field on each line. */
  readonly manifest: readonly string[];
}

/** A status message. One that an earlier release stored has no `suggestion`, and is plain text. */
export interface Explained {
  readonly message?: string;
  readonly suggestion?: Suggestion;
}

/** The message on one line, which is how kubectl shows it. */
export function suggestionMessage(suggestion: Suggestion): string {
  return `${problemText(suggestion)}; apply {${suggestion.manifest.join(", ")}}`;
}

/** What is wrong, in full, without the manifest. */
export function problemText({ problem, detail }: Suggestion): string {
  return `${problem}, ${detail}`;
}

/** Says where a problem is, as when a flow repeats the message of one of its steps. */
export function prefixed(
  label: string,
  { message, suggestion }: Explained,
): Explained & { readonly message: string } {
  return {
    message: `${label}: ${message}`,
    ...(suggestion && {
      suggestion: { ...suggestion, problem: `${label}: ${suggestion.problem}` },
    }),
  };
}

/** A status message as lines. A manifest that it suggests is set out so that it can be pasted. */
export function explanation({ message = "", suggestion }: Explained): string[] {
  if (suggestion === undefined) return [printable(message)];
  const manifest = suggestion.manifest.map((line) => `  ${line}`);
  return [`${problemText(suggestion)}; apply:`, ...manifest].map(printable);
}
