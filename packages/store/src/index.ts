export * from "./actors.ts";
export { NONE_WAITING, type Waiting } from "./census.ts";
export type { ChannelIdentity, StreamState } from "./channels.ts";
export { ACK_WAIT_MS, type ConsumerAddress, type ConsumerState, SINK_WINDOW } from "./consumers.ts";
export * from "./dead/letter.ts";
export { type LetterCount, SHELVES, type ShelfRange, type ShelvedLetter } from "./dead/shelves.ts";
export type { Delivered } from "./delivered.ts";
export { type Tally, tallyChannel } from "./tally.ts";
export type { Echo } from "./echoes.ts";
export {
  ConflictError,
  hasCode,
  IncompatibleError,
  isMissingStream,
  isOutage,
  isRefusal,
  UnavailableError,
} from "./errors.ts";
export { floorKey, keyOfFloor } from "./floors.ts";
export { headersOf, headerValue } from "./headers.ts";
export type { Link } from "./link.ts";
export type { Shelf } from "./layout.ts";
export * from "./parcel.ts";
export { causeOf, FULL, type Published } from "./publish.ts";
export { retriesAreOff } from "./provision.ts";
export { type BodyHold, PullBudget } from "./pull-budget.ts";
export { Puller } from "./puller.ts";
export { findLoss } from "./retention/audit.ts";
export { isRetentionFitted } from "./retention/retention.ts";
export type { Retry } from "./retries.ts";
export { consumersAhead, type Snapshot, snapshotOf } from "./snapshot.ts";
export type { Disk, Shortage } from "./storage/headroom.ts";
export * from "./in-flight.ts";
export { inTurns } from "./in-turns.ts";

export { Hand, type Held } from "./settling/hand.ts";
export { Receipts, receiptFor } from "./settling/receipts.ts";
export { Store } from "./store.ts";
export { shared } from "./shared.ts";
export { renewRetention } from "./retention/consumer.ts";
