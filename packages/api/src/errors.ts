import type { Cause, FailureStatus } from "./types.ts";

const REASONS: Readonly<Record<number, string>> = {
  400: "BadRequest",
  401: "Unauthorized",
  403: "Forbidden",
  404: "NotFound",
  405: "MethodNotAllowed",
  408: "Timeout",
  409: "Conflict",
  413: "RequestEntityTooLarge",
  415: "UnsupportedMediaType",
  422: "Invalid",
  429: "TooManyRequests",
  503: "ServiceUnavailable",
};

/** A refusal, as the gateway throws it and as the client throws it again. */
export class ApiError extends Error {
  readonly code: number;
  readonly reason: string;
  readonly causes: readonly Cause[];

  constructor(
    code: number,
    message: string,
    more: { readonly reason?: string; readonly causes?: readonly Cause[] } = {},
  ) {
    super(message);
    this.code = code;
    this.reason = more.reason ?? REASONS[code] ?? "InternalError";
    this.causes = more.causes ?? [];
  }

  static from({ code, message, reason, details }: FailureStatus): ApiError {
    return new ApiError(code, message, { reason, causes: details?.causes });
  }

  toStatus(): FailureStatus {
    const { code, reason, message, causes } = this;
    const details = causes.length > 0 ? { causes } : undefined;
    return { apiVersion: "v1", kind: "Status", status: "Failure", code, reason, message, details };
  }
}

/** The gateway could not be reached, its answer was cut short, or another server answered. */
export class UnreachableError extends Error {}
