export * from "./mesh.ts";
export { auditIsOff } from "./audit/stream.ts";
export { type BackupFile, checkBackup } from "./backup/backup-file.ts";
export { BackupError } from "./backup/errors.ts";
export { type RestoreOptions, restoreBackup } from "./backup/restore.ts";
export { takeBackup } from "./backup/take-backup.ts";
export { Acker, ackSubjectFor } from "./consume/acker.ts";
export * from "./consume/consumer-loop.ts";
export {
  ACK,
  type AckAction,
  type InFlightMessage,
  type MessageContent,
  NAK,
  TERM,
} from "./consume/in-flight-message.ts";
export { PullBudget } from "./consume/pull-budget.ts";
export { madeDue, type Retry } from "./consume/retry-records.ts";
export {
  LETTER_STREAMS,
  type LetterCount,
  type LetterRange,
  type StoredLetter,
} from "./dead-letters/dead-letter-store.ts";
export * from "./dead-letters/letter.ts";
export type {
  DispatcherAnswer,
  DispatcherQuestion,
  HeldEvent,
} from "./dispatchers/dispatchers.ts";
export * from "./dispatchers/unfinished.ts";
export * from "./history/keys.ts";
export {
  type HistoryRecord,
  NO_ATTEMPT,
  type Output,
  type RecordedOutcome,
  type RecordedReader,
} from "./history/records.ts";
export { addTo, emptyTally } from "./history/tally.ts";
export { type Withdrawal, type WithdrawalTest, WITHDRAWALS_MAX } from "./kv/withdrawals.ts";
export { bindingKey, bindingKeyOf } from "./kv/bindings.ts";
export type { NatsClient } from "./nats/client.ts";
export {
  ConflictError,
  hasCode,
  IncompatibleError,
  isMissingStream,
  isOutage,
  isRefusal,
  UnavailableError,
} from "./nats/errors.ts";
export { headersOf, headerValue } from "./nats/headers.ts";
export type { LetterStream } from "./nats/layout.ts";
export { mapConcurrently } from "./nats/map-concurrently.ts";
export { causeOf, FULL, type Published } from "./nats/publish.ts";
export * from "./publish/envelope.ts";
export * from "./publish/idempotency-keys.ts";
export { isRunId, type Position, runAt, startOf } from "./publish/runs.ts";
export { checkpointOf } from "./retention/checkpoints.ts";
export type { ChannelWrite } from "./publish/writer.ts";
export { findLoss } from "./retention/find-loss.ts";
export { isRetentionReconciled } from "./retention/retention.ts";
export { renewRetention } from "./retention/retention-consumer.ts";
export { dropVoidCancellations } from "./retention/void-cancellations.ts";
export { giveUpStream } from "./setup/provision.ts";
export type { Disk, Shortage } from "./storage/headroom.ts";
export { Store } from "./store.ts";
export type { ChannelIdentity } from "./streams/channel-identity.ts";
export type { StreamState } from "./streams/channels.ts";
export {
  ACK_WAIT_MS,
  type ConsumerAddress,
  type ConsumerState,
  SINK_WINDOW,
} from "./streams/consumers.ts";
export type { StoredMessage } from "./streams/messages.ts";
export type { Republished } from "./streams/republish.ts";
export {
  consumersAhead,
  releasedUpToIn,
  type Snapshot,
  snapshotOf,
  streamInfoOf,
} from "./streams/snapshot.ts";
export { readStreamCounters, type StreamCounters } from "./streams/stream-counters.ts";
export { NONE_WAITING, readStreamStats, type Waiting } from "./streams/stream-stats.ts";
export { serverTimeOf, storedUpTo, timeAt } from "./streams/time-search.ts";
export {
  type CallRetry,
  type FinishedCall,
  hasUnknownCall,
  INLINE_PROGRESS_BYTES,
  type KeptFailure,
  type RunProgress,
  type Undoable,
  withoutProgress,
} from "./publish/progress.ts";
export { tokenOf } from "./nats/token.ts";
export type { Awaited, TimeSpan } from "./waits/arrivals.ts";
export type { Woken } from "./waits/scheduled-events.ts";
export { prepareWaitStreams } from "./waits/streams.ts";
export * from "./waits/wait-note.ts";
