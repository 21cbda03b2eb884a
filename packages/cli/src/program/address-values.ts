import type { EndpointFlag } from "../server/flags.ts";
import { UsageError } from "../user-error.ts";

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
