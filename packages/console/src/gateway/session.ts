import { ApiError, Client, type Tokens, UnreachableError } from "@millrace/api";
import { Cell } from "../state/cell.ts";
import { noteServerDate } from "./clock.ts";

/** The state of the page's connection to the gateway. `locked` means that it needs a token. */
export type Connection =
  | { readonly state: "connecting" | "live" }
  | { readonly state: "lost"; readonly since: Date; readonly cause: string }
  | { readonly state: "locked"; readonly wasRefused: boolean };

const LIVE: Connection = { state: "live" };

export const connection = new Cell<Connection>({ state: "connecting" });

/** Incremented when the page itself changes something, so that every view reads again at once. */
export const changes = new Cell(0);

/** The gateway's URL. It includes the path, since a proxy may serve the gateway under a prefix. */
export const SERVER = new URL(".", location.href).href.replace(/\/$/, "");

export function refresh(): void {
  changes.set(changes.value + 1);
}

function tokenOf(name: keyof Tokens): string | undefined {
  return sessionStorage.getItem(`millrace.${name}`) ?? undefined;
}

export function keepToken(name: keyof Tokens, token: string): void {
  sessionStorage.setItem(`millrace.${name}`, token);
}

/** Loading the page again also drops all that it has read, and ends its tails. */
export function signOut(): void {
  // Behind a proxy, other applications can share this origin's storage.
  const own = Object.keys(sessionStorage).filter((key) => key.startsWith("millrace."));
  for (const key of own) sessionStorage.removeItem(key);
  location.reload();
}

/** A client whose requests end with `signal`. */
export function clientUntil(signal: AbortSignal | undefined): Client {
  return new Client({
    server: SERVER,
    adminToken: tokenOf("adminToken"),
    // The admin token may publish too, and is preferred because it is known to be valid.
    publishToken: tokenOf("adminToken") ?? tokenOf("publishToken"),
    send: async (url, request) => {
      const response = await fetch(url, { ...request, signal });
      noteServerDate(response.headers.get("date"));
      return response;
    },
  });
}

export function noteAnswer(): void {
  connection.set(LIVE);
}

/**
 * Records a failed request. Returns true if the connection is at fault, which the whole page then
 * shows, and false if the caller should show the error.
 */
export function noteFailure(error: unknown): boolean {
  const code = error instanceof ApiError ? error.code : undefined;
  if (code === 401) {
    connection.set({ state: "locked", wasRefused: tokenOf("adminToken") !== undefined });
  } else if (code === 503 || error instanceof UnreachableError) {
    const since = connection.value.state === "lost" ? connection.value.since : new Date();
    const cause = code ? `The gateway says: ${messageOf(error)}.` : `${SERVER} does not answer.`;
    connection.set({ state: "lost", since, cause });
  } else {
    noteAnswer();
    return false;
  }
  return true;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
