import type { Diagnostic } from "./client-types.ts";

/** Every failure that the libraries report is one of these. */
export class MillraceError extends Error {
  override name = "MillraceError";
}

/** The call was wrong, and changed nothing. */
export class ArgumentError extends MillraceError {
  override name = "ArgumentError";
}

/** The manifests have errors, or under `strict` warnings, so nothing was changed. */
export class ManifestError extends MillraceError {
  override name = "ManifestError";
  readonly diagnostics: readonly Diagnostic[];

  constructor(message: string, diagnostics: readonly Diagnostic[]) {
    super(message);
    this.diagnostics = diagnostics;
  }
}

/** The gateway would not do it. */
export class RefusedError extends MillraceError {
  override name = "RefusedError";
  /** As in HTTP: 401 for a wrong token, 409 for undelivered events, 429 for a full channel. */
  readonly status: number;

  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}

/** There is no such resource or dead letter. */
export class NotFoundError extends RefusedError {
  override name = "NotFoundError";

  constructor(message: string) {
    super(message, 404);
  }
}

/** A wait ran out. The message says what stood in the way. What was asked for is not undone. */
export class TimeoutError extends MillraceError {
  override name = "TimeoutError";
}

/** No whole answer came from a gateway, so what was asked for may or may not have been done. */
export class UnreachableError extends MillraceError {
  override name = "UnreachableError";
}
