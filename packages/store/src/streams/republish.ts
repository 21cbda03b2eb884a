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
 * Makes a stream repeat what it stores. Listening on its own subjects would not do: that also shows
 * what it refuses or drops as a duplicate, and hides from producers that it is closed.
 */
export function republishConfig(layout: Layout, channelUidOrLetterStream: string): Republish {
  // The source must match a subject of the stream, also while it has only its barrier.
  return {
    src: `${layout.prefix}.>`,
    dest: `${layout.republishSubject(channelUidOrLetterStream)}.>`,
  };
}

/** Hears echoes until the returned function is called. It consumes nothing, and queues nothing. */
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
      // The server's header comes after any of that name that a producer wrote.
      const sequence = Number(headers.findLast(([name]) => name === "Nats-Sequence")?.[1]);
      const subject = layout.prefix + heard.subject.slice(root.length);
      onRepublished({ subject, sequence, message: { headers, body: heard.data } });
    },
  });
  return () => subscription.unsubscribe();
}
