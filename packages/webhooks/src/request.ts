/** A request without its body, as Node's HTTP server gives it. */
export interface RequestHead {
  /** Names are in lower case, and a value has one character for each byte. */
  readonly headers: Readonly<Record<string, string | readonly string[] | undefined>>;
  readonly url?: string | undefined;
}

export const ACCESS_TOKEN = "access_token";

/** An empty header counts as absent. */
export function headerOf({ headers }: RequestHead, lowerCaseName: string): string | undefined {
  const value = headers[lowerCaseName];
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function queryOf({ url = "" }: RequestHead): string {
  const start = url.indexOf("?");
  return start < 0 ? "" : url.slice(start + 1);
}

/** The CloudEvents webhook specification asks for this, for senders that can only be given a URL. */
export function accessTokenOf(head: RequestHead): string | undefined {
  // A token made with base64 holds plus signs, and people paste it into a URL without escaping them.
  return new URLSearchParams(queryOf(head).replaceAll("+", "%2B")).get(ACCESS_TOKEN) ?? undefined;
}
