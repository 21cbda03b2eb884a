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

const reusedFor = new WeakMap<object, ReusedConnection>();
const staleErrors = new WeakSet<Error>();

subscribe("undici:client:sendHeaders", (message) => {
  const { request, socket } = message as DiagnosticsChannel.ClientSendHeadersMessage;
  const { bytesRead } = socket;
  if (bytesRead > 0) reusedFor.set(request, { socket, bytesRead });
});

subscribe("undici:request:error", (message) => {
  const { request, error } = message as DiagnosticsChannel.RequestErrorMessage;
  const reused = reusedFor.get(request);
  if (reused && reused.socket.bytesRead === reused.bytesRead) staleErrors.add(error);
});

/** Whether a request failed on a connection that had been used before, with no byte of an answer. */
export function isStaleConnection(error: Error): boolean {
  return staleErrors.has(error);
}
