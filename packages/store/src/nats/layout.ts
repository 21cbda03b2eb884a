import { type Addressable, findKind, type Kind, KINDS, type ResourceName } from "@millrace/model";

/** `KIND.NS.NAME`, as three subject tokens. Dots in a name become `_`, which names cannot hold. */
export function tokensOf({ kind, namespace, name }: ResourceName): string {
  // Few names have a dot, and looking for one is much quicker than `replaceAll`.
  const token = name.includes(".") ? name.replaceAll(".", "_") : name;
  return `${KINDS[kind].plural}.${namespace}.${token}`;
}

/** Parses the resource name out of a subject or key that ends in {@link tokensOf}. */
export function nameAtEnd(subject: string): ResourceName | undefined {
  const [plural = "", namespace = "", name = ""] = subject.split(".").slice(-3);
  const kind = findKind(plural)?.kind;
  return kind && { kind, namespace, name: name.replaceAll("_", ".") };
}

const KIND_BY_PLURAL = new Map(Object.values(KINDS).map(({ plural, kind }) => [plural, kind]));

/** The two dead-letter streams. A letter moves from `dead` to `taken` once a sink has taken it. */
export type LetterStream = "dead" | "taken";

export type HistoryStream = "history" | "index";
export type HistoryContent = "records" | "responses" | "summaries";

/**
 * The name of every subject, stream and bucket of one installation.
 *
 * Streams and consumers are named by uid. If a name were reused, a late ack that was meant for the
 * old consumer would remove an event of the new one.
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

  /** Where the server republishes each write to a bucket, once the write is stored. */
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

  /**
   * The one subject that a channel's stream or a dead-letter stream keeps while it is closed.
   * `closeStream` publishes on it to learn when all earlier publishes have been handled.
   */
  barrier(channelUidOrLetterStream: string): string {
    return `${this.prefix}.barrier.${channelUidOrLetterStream}`;
  }

  /** Where replayed dead letters go. Only one Subscription of the channel reads this subject. */
  replay(channelUid: string, subscriptionUid: string): string {
    return `${this.prefix}.replay.${channelUid}.${subscriptionUid}`;
  }

  /**
   * A subject that only one of a Broker's consumers reads. The router gets replies on its subject,
   * and each Trigger gets the events that match its filters.
   */
  consumerSubject(channelUid: string, readerUid: string): string {
    return `${this.prefix}.inlet.${channelUid}.${readerUid}`;
  }

  /** Where the server republishes what a channel's stream or a dead-letter stream has stored. */
  republishSubject(channelUidOrLetterStream: string): string {
    return `${this.prefix}.tail.${channelUidOrLetterStream}`;
  }

  /** Where all dispatchers are asked something, such as which events they have in flight. */
  get questions(): string {
    return `${this.prefix}.questions`;
  }

  /** Where they answer one question. The least permissions let no process publish to an inbox. */
  answers(id: string): string {
    return `${this.prefix}.answers.${id}`;
  }

  historyStreamName(stream: HistoryStream): string {
    return `${this.prefix}_${stream}`;
  }

  historySubject(content: HistoryContent): string {
    return `${this.prefix}.history.${content}`;
  }

  /** A subject of one of the streams of a step that waits. `token` stands for a `waitFor`'s key. */
  waiting(streamId: string, token: string): string {
    return `${this.prefix}.waits.${streamId}.${token}`;
  }

  get decisionStream(): string {
    return `${this.prefix}_decisions`;
  }

  decision(token: string): string {
    return `${this.prefix}.decisions.${token}`;
  }

  get auditStream(): string {
    return `${this.prefix}_audit`;
  }

  get auditChanges(): string {
    return `${this.prefix}.audit.changes`;
  }

  /** `token` stands for the name of the caller that was refused. */
  auditRefusals(token: string): string {
    return `${this.prefix}.audit.refusals.${token}`;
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

  /** The subject under which one Subscription's dead letters are stored. */
  letters(letterStream: LetterStream, { kind, namespace, name }: ResourceName): string {
    const tokens = `${namespace}.${KINDS[kind].plural}.${name.replaceAll(".", "_")}`;
    return `${this.letterSubjectRoot(letterStream)}.${tokens}`;
  }

  /** Parses the Subscription's name out of a subject that {@link letters} made. */
  ownerOfLetters(subject: string): ResourceName {
    const [namespace = "", plural = "", name = ""] = subject.split(".").slice(-3);
    return {
      kind: KIND_BY_PLURAL.get(plural) ?? "Subscription",
      namespace,
      name: name.replaceAll("_", "."),
    };
  }
}
