/**
 * What the `millrace` command and the libraries both do. Every command loads this file, so code that
 * is slow to load (YAML, schemas, the CloudEvents SDK) has entry points of its own in package.json.
 */

export { readAudit } from "./audit.ts";
export { attemptsAt, attemptsOf, type PlacedAttempt } from "./attempts.ts";
export {
  DEFAULT_RUN_LIMIT,
  DEFAULT_SERVER,
  DEFAULT_TIMEOUT_MS,
} from "./options/defaults.ts";
export { readClientTokens, readToken, readTokens } from "./options/tokens.ts";
export { InvalidValueError, readDnsLabel, readHttpUrl } from "./options/values.ts";
export { findSurplus, planRemoval, removeAll } from "./removal.ts";
export {
  damageOf,
  filterErrorsText,
  holdLines,
  holdOf,
  lastFailureOf,
  stoppedLines,
  turnedAwayLines,
} from "./status/health-text.ts";
export { explainOnce } from "./status/reasons.ts";
export { qualifiedName, readScope, readTarget, targetArgs } from "./target.ts";
export { TimeUpError, UsageError, UserError } from "./user-error.ts";
export { deleteAndWait } from "./waiting/deletion.ts";
export { awaitDrained } from "./waiting/drained.ts";
export { awaitEffect } from "./waiting/until-ready.ts";
