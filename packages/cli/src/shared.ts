/** The code behind the commands that `millrace/client` and `millrace/testing` run too. */

export { deleteAndWait } from "./client/delete.ts";
export { holdLines, holdOf, stoppedLines } from "./client/delivering-text.ts";
export { awaitEffect } from "./client/effect.ts";
export { newEvent } from "./client/event-input.ts";
export { readEvent } from "./client/listen.ts";
export { problemsIn, readManifestFiles, type Storable } from "./client/manifests.ts";
export { located, readScope, readTarget } from "./client/target.ts";
export { awaitDrained } from "./client/wait.ts";
export { nodeProblem } from "./node-version.ts";
export { DEFAULT_SERVER, DEFAULT_TIMEOUT_MS } from "./program/flags.ts";
export { dnsLabel, httpUrl } from "./program/values.ts";
export { type Override, withOverrides } from "./server/endpoint-flags.ts";
export { count, printableLines } from "./terminal/text.ts";
export { readToken } from "./tokens.ts";
export { TimeUpError, UserError } from "./user-error.ts";
