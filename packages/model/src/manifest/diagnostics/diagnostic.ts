import { escapeInvisible } from "./wording.ts";

/** Lines and columns count from 1. */
export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export interface Diagnostic {
  readonly severity: "error" | "warning" | "note";
  readonly place: Place;
  readonly message: string;
}

export function formatPlace({ file, line, column }: Place): string {
  return `${file}:${line}:${column}`;
}

/** One line, in the form that editors turn into a link. */
export function formatDiagnostic({ severity, place, message }: Diagnostic): string {
  const label = severity === "warning" ? "warning: " : "";
  return escapeInvisible(`${formatPlace(place)}: ${label}${message}`);
}
