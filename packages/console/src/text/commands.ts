import type { LetterSelection, Target } from "@millrace/api";
import { displayName } from "@millrace/model";
import { printable, shellWord } from "@millrace/model/text";

/** The words of a command, after `millrace`. */
export type Words = readonly string[];

const DEFAULT_SERVER = "http://127.0.0.1:7070";

/** A line for a POSIX shell. It names the server, so that it cannot act on another mesh. */
export function commandLine(words: Words, server: string): string {
  const all = [...words, ...(server === DEFAULT_SERVER ? [] : ["--server", server])];
  return ["millrace", ...all.map(pasteable).map(shellWord)].join(" ");
}

/** A terminal would obey a control character in what is pasted, even between quotes. */
function pasteable(text: string): string {
  return text.replace(/[^\n\t]+/g, (run) => printable(run));
}

export function named({ step, ...name }: Target): Words {
  return [
    displayName(name),
    ...(name.namespace === "default" ? [] : ["-n", name.namespace]),
    ...(step === undefined ? [] : ["--step", step]),
  ];
}

export function selected(selection: LetterSelection): Words {
  const { kind, namespace, name, step, ids = [], reasons = [], codes = [] } = selection;
  return [
    ...(kind && namespace && name ? named({ kind, namespace, name, step }) : []),
    ...(selection.unroutable ? ["--unroutable"] : []),
    ...ids.flatMap((id) => ["--id", id]),
    ...reasons.flatMap((reason) => ["--reason", reason]),
    ...codes.flatMap((code) => ["--code", String(code)]),
    ...(selection.causes ?? []).flatMap((cause) => ["--cause", cause]),
  ];
}

/**
 * The `--data` flag for this data. It names a file instead if the data is long, cannot be pasted,
 * would be read as a file name, or is not text, in which case `data` is undefined.
 */
export function dataFlag(data: string | undefined): Words {
  if (data === undefined) return ["--data", "@FILE"];
  const fits = data.length <= 300 && !/^(@|-$)/.test(data) && pasteable(data) === data;
  return ["--data", fits ? data : "@FILE"];
}
