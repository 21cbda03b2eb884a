import { fillServiceUrl } from "@millrace/model";
import { UsageError } from "@millrace/operations";
import { InvalidArgumentError } from "commander";
import type { EndpointFlag } from "../server/flags.ts";

/* Readers of the flags that say where services are. */

const ENDPOINT = /^(?:(?<namespace>[^=/:]+)\/)?(?<name>[^=/:]+)=(?<url>.+)$/;
/** A variable cannot be repeated, so it holds a list. A URL may have commas, but no white space. */
const SEPARATOR = /,?\s+(?=[\w./-]+=)|,(?=[\w./-]+=(?:https?|nats):)/;

export function endpoints(text: string, earlier: readonly EndpointFlag[] = []): EndpointFlag[] {
  const given = text
    .trim()
    .split(SEPARATOR)
    .map((each): EndpointFlag => {
      const { namespace, name, url } = ENDPOINT.exec(each)?.groups ?? {};
      if (name !== undefined && url !== undefined) return { namespace, name, url };
      // Commander would repeat the value, and so any password in it.
      throw new UsageError(
        "--endpoint takes NAME=URL or NAMESPACE/NAME=URL, as in charge=http://localhost:9001",
      );
    });
  return [...earlier, ...given];
}

export function serviceUrlTemplate(text: string): string {
  if (/^(?:[^/]*\/\/)?[^/?#]*@/.test(text)) {
    throw new UsageError("--service-url cannot hold a password, which would show in status");
  }
  const url = fillServiceUrl(text, "name", "namespace");
  // A shell's unexpanded ${name} contains our placeholder {name}, but is a mistake.
  if (/[{}]/.test(url) || text.includes("${")) {
    throw new InvalidArgumentError("Its only placeholders are {name} and {namespace}.");
  }
  if (/^https?:\/\/[^/\s\\][^\s\\]*$/i.test(url) && URL.canParse(url)) return text;
  throw new InvalidArgumentError("It must be an http or https URL such as http://{name}:8080.");
}
