import { natsSubjectOf } from "../../policy/destination.ts";
import { quote } from "../diagnostics/wording.ts";
import { URL_LENGTH_MAX } from "../limits.ts";
import { subjectProblem } from "./subject.ts";

const SCHEME = /^([a-z][a-z\d+.-]*):/i;
const HOST_AND_PORT = /^[^:/]+:\d+(?:[/?#]|$)/;
const CREDENTIALS = /^(?:[a-z][a-z\d+.-]*:\/\/|\/\/)?[^/?#]*@/i;
/** URL parsers drop or reinterpret these, so the address called would not be the one written. */
const STRAY_CHARACTER = /[\s\p{C}\\"<>\u2018-\u201f]/u;
const HOSTNAME = /^(?:[\w-]+(?:\.[\w-]+)*\.?|\[.+\])$/;
/** As routers and templates write them: `{sku}`, `{{sku}}`, `${SKU}`, `$(SKU)`, `$SKU`, `/:sku`. */
const PLACEHOLDER = /\$?\{+[^{}]*\}+|\$\(\w+\)|\$[A-Z][A-Z\d_]+\b|(?<=\/):[A-Za-z_]\w*(?=[/?]|$)/;

export function placeholderIn(uri: string): string | undefined {
  return PLACEHOLDER.exec(uri)?.[0];
}

/** `localhost:9000` has none, though it looks as if it had. */
function schemeOf(uri: string): string | undefined {
  return HOST_AND_PORT.test(uri) ? undefined : SCHEME.exec(uri)?.[1]?.toLowerCase();
}

export function withScheme(uri: string): string {
  return schemeOf(uri) === undefined ? `http://${uri}` : uri;
}

function textProblem(uri: string): string | undefined {
  if (uri === "") return "is empty";
  if (uri.length > URL_LENGTH_MAX) {
    return `is longer than the limit of ${URL_LENGTH_MAX} characters`;
  }
  if (uri.includes("{%"))
    return 'cannot be a template; put that under "request", as "path" or "query"';
  const stray = STRAY_CHARACTER.exec(uri)?.[0];
  if (stray === undefined) return undefined;
  return `holds the character ${quote(stray)}; remove it or percent-encode it`;
}

function hasHost(url: string): boolean {
  // The parser would read "9000" as an IP address, and "http//x" as the host "http".
  const writtenHost = /^https?:\/\/(?!https?\/\/)([^/?#]+)/i.exec(url)?.[1];
  if (writtenHost === undefined || /^\d+(?::\d*)?$/.test(writtenHost)) return false;
  return URL.canParse(url) && HOSTNAME.test(new URL(url).hostname);
}

/** For a `uri` that stands alone. It may leave out `http://`. */
export function absoluteUriProblem(uri: string): string | undefined {
  if (uri === "") return textProblem(uri);
  const subject = natsSubjectOf(uri);
  if (subject !== undefined) return subjectProblem(subject);

  const url = withScheme(uri);
  const problem = textProblem(url);
  if (problem !== undefined) return problem;
  if (CREDENTIALS.test(uri)) {
    return "must not hold a user name or password, which would show in status and dead letters";
  }
  const scheme = schemeOf(uri) ?? "http";
  if (scheme !== "http" && scheme !== "https") {
    return `must be an http or https URL or nats:SUBJECT, not ${quote(uri)}`;
  }
  if (hasHost(url)) return undefined;
  return `must be a URL with a valid host and port, like "http://localhost:9000/x", not ${quote(uri)}`;
}

export function endpointUrlProblem(url: string): string | undefined {
  const problem = absoluteUriProblem(url);
  if (problem !== undefined || schemeOf(url) !== undefined) return problem;
  return `needs its scheme, as in ${quote(withScheme(url))}`;
}

export function relativeUriProblem(uri: string): string | undefined {
  if (!SCHEME.test(uri) && !uri.startsWith("//")) return textProblem(uri);
  return `must be relative beside a ref, like "/orders", not ${quote(uri)}`;
}
