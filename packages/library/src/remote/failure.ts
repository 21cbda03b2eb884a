import * as api from "@millrace/api";
import { TimeUpError, UserError } from "@millrace/operations";
import {
  ArgumentError,
  NotFoundError,
  RefusedError,
  TimeoutError,
  UnreachableError,
} from "../errors.ts";

/** Converts an expected internal error to its public class. Any other error is returned unchanged. */
export function publicError(error: unknown): unknown {
  if (error instanceof TimeUpError) return new TimeoutError(error.message);
  if (error instanceof UserError) return new ArgumentError(error.message);
  if (error instanceof api.UnreachableError) {
    return new UnreachableError(error.message, { cause: error.cause });
  }
  if (!(error instanceof api.ApiError)) return error;
  if (error.code === 404) return new NotFoundError(error.message);
  return new RefusedError(error.message, error.code);
}

export function withPublicErrors<Args extends unknown[], Result>(
  operation: (...args: Args) => Promise<Result>,
): (...args: Args) => Promise<Result> {
  return async (...args) => {
    try {
      return await operation(...args);
    } catch (error) {
      throw publicError(error);
    }
  };
}
