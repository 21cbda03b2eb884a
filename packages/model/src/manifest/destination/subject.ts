import { quote } from "../diagnostics/wording.ts";
import { SUBJECT_LENGTH_MAX } from "../limits.ts";

const EXAMPLE = '"nats:shipping.create"';

/** For the SUBJECT of `nats:SUBJECT`. Whether it is one of the mesh's own is checked apart. */
export function subjectProblem(subject: string): string | undefined {
  if (subject === "") return `needs a subject, as in ${EXAMPLE}`;
  if (subject.startsWith("/")) {
    return `must name a subject, not a server: write it like ${EXAMPLE}; the server is the mesh's own (--nats)`;
  }
  if (subject.length > SUBJECT_LENGTH_MAX) {
    return `has a subject longer than the limit of ${SUBJECT_LENGTH_MAX} characters`;
  }
  // Compose calls its NATS "nats", and either guess would send events somewhere unmeant.
  if (/^\d+(?:[/?#]|$)/.test(subject)) {
    const url = quote(`http://nats:${subject}`);
    return `could be a subject or a host and port; write a subject like ${EXAMPLE}, or ${url}`;
  }
  const stray = /[\s\p{C}]/u.exec(subject)?.[0];
  if (stray !== undefined) return `holds the character ${quote(stray)}, which no subject may hold`;
  if (/[*>]/.test(subject)) return 'must name one subject, without the wildcards "*" and ">"';
  if (subject.includes("$")) return 'must not hold "$", which marks the subjects of NATS itself';
  if (subject.split(".").includes("")) {
    return "has an empty token: a subject has no dot at either end, and no two in a row";
  }
  if (subject.startsWith("_INBOX")) return 'must not start with "_INBOX", where NATS sends answers';
  return undefined;
}
