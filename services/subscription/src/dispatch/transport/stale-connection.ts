import { subscribe } from "node:diagnostics_channel";
import type { Socket } from "node:net";
import type { DiagnosticsChannel } from "undici";

/*
 * A server may close an idle connection just as a request is written to it. That request fails
 * although the server is healthy. undici's errors do not say whether their connection had been
 * used before, so this module learns it from undici's diagnostics channels.
 */

interface ReusedConnection {
  readonly socket: Socket;
  /** The bytes of the earlier responses. */
  readonly bytesRead: number;
}

/** A property of undici's request, since a WeakMap entry for every call slows garbage collection. */
const REUSED = Symbol("reused connection");

type Request = DiagnosticsChannel.ClientSendHeadersMessage["request"] & {
  [REUSED]?: ReusedConnection;
};

const staleErrors = new WeakSet<Error>();

subscribe("undici:client:sendHeaders", (message) => {
  const { request, socket } = message as { request: Request; socket: Socket };
  const { bytesRead } = socket;
  if (bytesRead > 0) request[REUSED] = { socket, bytesRead };
});

subscribe("undici:request:error", (message) => {
  const { request, error } = message as { request: Request; error: Error };
  const reused = request[REUSED];
  if (reused && reused.socket.bytesRead === reused.bytesRead) staleErrors.add(error);
});

/** Whether a request failed on a connection that had been used before, with no byte of an answer. */
export function isStaleConnection(error: Error): boolean {
  return staleErrors.has(error);
}
