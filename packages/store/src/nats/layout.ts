import { type Addressable, findKind, type Kind, KINDS, type ResourceName } from "@millrace/model";

/** `KIND.NS.NAME`, as three subject tokens. Names hold no `_`, so it can stand for their dots. */
export function tokensOf({ kind, namespace, name }: ResourceName): string {
  return `${KINDS[kind].plural}.${namespace}.${name.replaceAll(".", "_")}`;
}

/** Reads back a subject or key that ends in {@link tokensOf}. */
export function nameAtEnd(subject: string): ResourceName | undefined {
  const [plural = "", namespace = "", name = ""] = subject.split(".").slice(-3);
  const kind = findKind(plural)?.kind;
  return kind && { kind, namespace, name: name.replaceAll("_", ".") };
}

const KIND_BY_PLURAL = new Map(Object.values(KINDS).map(({ plural, kind }) => [plural, kind]));

/** Dead letters wait on one shelf, and move to the other once a sink has taken them. */
export type LetterStream = "dead" | "taken";

/**
 * The name of every subject, stream and bucket of one installation.
 *
 * Streams and consumers are named by uid: under a reused name, a late acknowledgement meant for
 * the old one would remove an event of the new one.
 */
export class Layout {
  readonly prefix: string;

  constructor(prefix: string) {
    this.prefix = prefix;
  }

  address(to: Addressable): string {
    return `${this.prefix}.${tokensOf(to)}`;
  }

  actor(name: ResourceName): string {
    return `${this.prefix}.actors.${tokensOf(name)}`;
  }

  actors(kind: Kind): string {
    return `${this.prefix}.actors.${KINDS[kind].plural}.*.*`;
  }

  members(service: string): string {
    return `${this.prefix}.members.${service}`;
  }

  get dispatchers(): string {
    return `${this.prefix}.actors.dispatchers`;
  }

  get inboxes(): string {
    return `_INBOX.${this.prefix}`;
  }

  bucket(name: string): string {
    return `${this.prefix}_${name}`;
  }

  /** Where the server repeats each write to a bucket, once it is stored. */
  changes(bucket: string): string {
    return `${this.prefix}.changes.${bucket}`;
  }

  channelStream(channelUid: string): string {
    return `${this.prefix}_channel_${channelUid}`;
  }

  /** The uid in a channel's stream name, if the stream is one of ours. */
  channelUidOf(stream: string): string | undefined {
    const start = this.channelStream("");
    return stream.startsWith(start) ? stream.slice(start.length) : undefined;
  }

  /** The subject that a channel's stream, or a shelf, keeps even while it is closed. */
  barrier(channelUidOrLetterStream: string): string {
    return `${this.prefix}.barrier.${channelUidOrLetterStream}`;
  }

  /** Reaches one Subscription of a channel, and no other. */
  replay(channelUid: string, subscriptionUid: string): string {
    return `${this.prefix}.replay.${channelUid}.${subscriptionUid}`;
  }

  /** Inside a Broker: brings replies to its router, or a Trigger the events that it matches. */
  consumerSubject(channelUid: string, readerUid: string): string {
    return `${this.prefix}.inlet.${channelUid}.${readerUid}`;
  }

  /** Where the server repeats what a channel's stream, or a shelf, has stored. */
  republishSubject(channelUidOrLetterStream: string): string {
    return `${this.prefix}.tail.${channelUidOrLetterStream}`;
  }

  /** Where dispatchers are asked which of a consumer's events they hold. */
  get inFlight(): string {
    return `${this.prefix}.inflight`;
  }

  get retryStream(): string {
    return `${this.prefix}_retries`;
  }

  get retryRoot(): string {
    return `${this.prefix}.retries`;
  }

  letterStreamName(letterStream: LetterStream): string {
    return `${this.prefix}_${letterStream}`;
  }

  letterSubjectRoot(letterStream: LetterStream): string {
    return letterStream === "dead" ? `${this.prefix}.advisory.dead` : `${this.prefix}.taken`;
  }

  letters(letterStream: LetterStream, { kind, namespace, name }: ResourceName): string {
    const tokens = `${namespace}.${KINDS[kind].plural}.${name.replaceAll(".", "_")}`;
    return `${this.letterSubjectRoot(letterStream)}.${tokens}`;
  }

  /** Reads back {@link letters}. */
  ownerOfLetters(subject: string): ResourceName {
    const [namespace = "", plural = "", name = ""] = subject.split(".").slice(-3);
    return {
      kind: KIND_BY_PLURAL.get(plural) ?? "Subscription",
      namespace,
      name: name.replaceAll("_", "."),
    };
  }
}
