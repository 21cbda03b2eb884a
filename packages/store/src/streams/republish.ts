import type { Message } from "@millrace/events";
import type { Republish } from "@nats-io/jetstream";
import { headersOf } from "../nats/headers.ts";
import type { JetStream } from "../nats/jetstream.ts";
import type { Layout } from "../nats/layout.ts";

/** A message that a stream has just stored. */
export interface Republished {
  readonly subject: string;
  readonly sequence: number;
  readonly message: Message;
}

/**
 * Makes a stream republish what it stores. Subscribing to the stream's own subjects would not do. A
 * subscriber there also sees what the stream refuses or drops as a duplicate, and keeps producers
 * from getting "no responders" while the stream is closed.
 */
export function republishConfig(layout: Layout, channelUidOrLetterStream: string): Republish {
  // `src` must match one of the stream's subjects, even when it is closed and has only its barrier.
  return {
    src: `${layout.prefix}.>`,
    dest: `${layout.republishSubject(channelUidOrLetterStream)}.>`,
  };
}

/**
 * Listens to a stream's republished messages until the returned function is called. This is a core
 * NATS subscription, so it consumes nothing, and the server queues nothing for it.
 */
export function followRepublished(
  { client, layout }: JetStream,
  channelUidOrLetterStream: string,
  subjects: string,
  onRepublished: (republished: Republished) => void,
): () => void {
  const root = layout.republishSubject(channelUidOrLetterStream);
  const subscription = client.nats.subscribe(root + subjects.slice(layout.prefix.length), {
    callback: (error, heard) => {
      const headers = error ? undefined : headersOf(heard);
      if (headers === undefined) return;
      // A producer can write this header too. The server's own comes last.
      const sequence = Number(headers.findLast(([name]) => name === "Nats-Sequence")?.[1]);
      const subject = layout.prefix + heard.subject.slice(root.length);
      onRepublished({ subject, sequence, message: { headers, body: heard.data } });
    },
  });
  return () => subscription.unsubscribe();
}
