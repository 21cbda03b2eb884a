import { ApiError, Client, type Tokens, UnreachableError } from "@millrace/api";
import { Cell } from "../state/cell.ts";
import { noteServerDate } from "./clock.ts";

export type Connection =
  | { readonly state: "connecting" | "live" }
  | { readonly state: "lost"; readonly since: Date; readonly cause: string }
  | { readonly state: "locked"; readonly wasRefused: boolean };

const LIVE: Connection = { state: "live" };

export const connection = new Cell<Connection>({ state: "connecting" });

/** Rises when the page itself has changed something, so that every view reads again at once. */
export const changes = new Cell(0);

/** With the path, since a proxy may serve the gateway under one. */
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

/** A client whose requests end with `signal`. */
export function clientUntil(signal: AbortSignal | undefined): Client {
  return new Client({
    server: SERVER,
    adminToken: tokenOf("adminToken"),
    // The admin's token sends events too, and is the one that is known to be good.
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

/** Returns whether the failure is one of the link, which the page as a whole then shows. */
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
