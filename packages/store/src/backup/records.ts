import type { StreamConfig, StreamState } from "@nats-io/jetstream";

export const BUCKET_NAMES = ["resources", "floors"] as const;
export type BucketName = (typeof BUCKET_NAMES)[number];

/** What a backup holds, for people to read. */
export interface BackupContents {
  readonly time: string;
  /** Those that users have applied, without the children of flows. */
  readonly resources: number;
  /** An event counts once for each Subscription that has not finished it. */
  readonly unfinished: number;
  readonly deadLetters: number;
}

/** A backup's first record. */
export interface BackupHeader {
  readonly kind: "header";
  /** The format version of the stored data. */
  readonly format: number;
  readonly prefix: string;
  readonly natsVersion: string;
  readonly natsApiLevel: number;
  readonly contents: BackupContents;
}

export interface EntryRecord {
  readonly kind: "entry";
  readonly bucket: BucketName;
  readonly key: string;
  readonly value: object;
}

/** The chunks of the stream's snapshot follow this record. */
export interface StreamRecord {
  readonly kind: "stream";
  readonly config: StreamConfig;
  readonly state: StreamState;
  /** By consumer. */
  readonly readers: Readonly<Record<string, ReaderRecord>>;
}

export interface ReaderRecord {
  /** The number of unfinished messages, which a restore must find again. */
  readonly backlog: number;
  /** The consumer needs no message up to this sequence. */
  readonly finishedUpTo: number;
  /** Redeliveries count too. */
  readonly deliveries: number;
  readonly deliveredUpTo: number;
}

export type BackupRecord = BackupHeader | EntryRecord | StreamRecord;
