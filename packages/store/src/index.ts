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
  IncompatibleError,
  isOutage,
  isRefusal,
  UnavailableError,
} from "./errors.ts";
export { floorKey } from "./floors.ts";
export { headersOf, headerValue } from "./headers.ts";
export type { Link } from "./link.ts";
export type { Shelf } from "./layout.ts";
export * from "./parcel.ts";
export { causeOf, type Published } from "./publish.ts";
export { Puller } from "./puller.ts";
export { Hand, type Held } from "./settling/hand.ts";
export { Receipts } from "./settling/receipts.ts";
export { Store } from "./store.ts";
export { shared } from "./shared.ts";
