import type { HeaderList } from "@millrace/events";
import type { RequestHead } from "./request.ts";

/** All that is particular to one provider. Every header's name is in lower case. */
export interface Scheme {
  /** Absent for the provider `none`. */
  readonly signature?: Signature;
  /** Where a test request puts its delivery id. Absent if the provider has that in the body. */
  readonly idHeader?: string;
  /** Where a test request puts the provider's name for the event, if that travels in a header. */
  readonly typeHeader?: string;
  idOf(request: Fields): string | undefined;
  typeOf(request: Fields): string | undefined;
  /** The text to answer with, if the request only checks the address and is no event. */
  challengeOf?(request: Fields): string | undefined;
}

/** Reads a verified request. Each gives undefined unless there is some text at that place. */
export interface Fields {
  readonly header: (name: string) => string | undefined;
  readonly body: (...path: string[]) => string | undefined;
}

/** How a sender shows that it has the secret. */
export interface Signature {
  /** The headers that hold a signature or the secret. */
  readonly headers: readonly string[];
  /** Undefined if this line of a secret's file is no key. By default the key is the line's text. */
  keyOf?(line: string): Buffer | undefined;
  /** Undefined if the request lacks a header that is needed. */
  proofOf(head: RequestHead): Proof | undefined;
  /** What one of a proof's digests must be, if the sender has this key. */
  digestOf(key: Buffer, signedPrefix: string, body: Uint8Array): Buffer;
  sign(key: Buffer, body: Uint8Array, stamp: Stamp): HeaderList;
}

/** What a request's head claims. */
export interface Proof {
  /** One match is enough. A signature that is malformed is left out. */
  readonly digests: readonly Buffer[];
  /** The text that is signed ahead of the body. */
  readonly signedPrefix: string;
  /** In seconds since 1970, as it was sent. Absent if the provider signs no time. */
  readonly timestamp?: string;
}

export interface Stamp {
  readonly id: string;
  readonly timestamp: string;
}
