/** A backup or a restore cannot be done. The message is for the user, and names the cause. */
export class BackupError extends Error {}
