/** A failure that the user can fix. Its message names the cause, and is shown without a stack. */
export class UserError extends Error {}

/** The command was called wrongly, which ends with status 2. */
export class UsageError extends UserError {}

/** A wait ran out before the resource reached the wanted state. */
export class TimeUpError extends UserError {}
