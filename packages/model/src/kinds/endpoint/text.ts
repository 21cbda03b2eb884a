import { code, type Detail, prose } from "../../text/details.ts";
import type { AuthSpec, EndpointSpec } from "./spec.ts";

/** Of headers and secrets it gives only names: a header's plain value may be as private as a secret. */
export function describeEndpoint(spec: EndpointSpec): Detail[] {
  const { url, headers = {}, signingSecret, auth = {} } = spec;
  const names = Object.entries(headers).map(([name, source]) =>
    typeof source === "string" ? name : `${name}, from the secret ${source.secret}`,
  );
  return [
    ...(typeof url === "string" ? code("url", url) : prose("url", `from the secret ${url.secret}`)),
    ...describeAuth(auth),
    ...prose("headers", names),
    ...prose("signed", signingSecret && `with the secret ${signingSecret}`),
  ];
}

function describeAuth({ oauth2, basic }: AuthSpec): Detail[] {
  if (basic) {
    const { username, password } = basic;
    return prose("auth", `basic, as "${username}", with the secret ${password.secret}`);
  }
  if (oauth2 === undefined) return [];
  const { tokenUrl, clientId, clientSecret, scopes, params = {}, style } = oauth2;
  const place = style === "body" ? ", sent in the body" : "";
  return [
    ...prose("auth", `OAuth2, as "${clientId}", with the secret ${clientSecret.secret}${place}`),
    ...code("token URL", tokenUrl),
    ...code("scopes", scopes?.join(" ") || undefined),
    ...code("params", Object.keys(params).join(", ") || undefined),
  ];
}
