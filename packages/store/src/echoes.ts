import type { Message } from "@millrace/events";
import type { Republish } from "@nats-io/jetstream";
import { headersOf } from "./headers.ts";
import type { JetStream } from "./jetstream.ts";
import type { Layout } from "./layout.ts";

/** A message that a stream has just stored. */
export interface Echo {
  readonly subject: string;
  readonly sequence: number;
  readonly message: Message;
}

/**
 * Makes a stream repeat what it stores. Listening on its own subjects would not do: that also shows
 * what it refuses or drops as a duplicate, and hides from producers that it is closed.
 */
export function echoConfig(layout: Layout, channelUidOrShelf: string): Republish {
  // The source must match a subject of the stream, also while it has only its barrier.
  return { src: `${layout.prefix}.>`, dest: `${layout.echoes(channelUidOrShelf)}.>` };
}

/** Hears echoes until the returned function is called. It consumes nothing, and queues nothing. */
export function hearEchoes(
  { link, layout }: JetStream,
  channelUidOrShelf: string,
  subjects: string,
  onEcho: (echo: Echo) => void,
): () => void {
  const root = layout.echoes(channelUidOrShelf);
  const subscription = link.nats.subscribe(root + subjects.slice(layout.prefix.length), {
    callback: (error, heard) => {
      const headers = error ? undefined : headersOf(heard);
      if (headers === undefined) return;
      // The server's header comes after any of that name that a producer wrote.
      const sequence = Number(headers.findLast(([name]) => name === "Nats-Sequence")?.[1]);
      const subject = layout.prefix + heard.subject.slice(root.length);
      onEcho({ subject, sequence, message: { headers, body: heard.data } });
    },
  });
  return () => subscription.unsubscribe();
}
