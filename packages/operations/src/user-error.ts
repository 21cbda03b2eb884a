/** A failure that the user can mend. Its message names the cause and is shown with no stack. */
export class UserError extends Error {}

/** The command was called wrongly, which ends with status 2. */
export class UsageError extends UserError {}

/** What was waited for did not come about in time. */
export class TimeUpError extends UserError {}
