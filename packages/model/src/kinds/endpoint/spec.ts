/** The content of a file in `--secrets`. */
export interface FromSecret {
  readonly secret: string;
}

export type HeaderSource = string | (FromSecret & { readonly prefix?: string });

/** OAuth 2's client credentials grant. */
export interface OAuth2Spec {
  readonly tokenUrl: string;
  readonly clientId: string;
  readonly clientSecret: FromSecret;
  readonly scopes?: readonly string[];
  /** Further fields of the request for a token, such as `audience`. */
  readonly params?: Readonly<Record<string, string>>;
  /** Where that request has the client's id and secret. `header` is the default. */
  readonly style?: "header" | "body";
}

/** Has one of the two. */
export interface AuthSpec {
  readonly oauth2?: OAuth2Spec;
  readonly basic?: { readonly username: string; readonly password: FromSecret };
}

export interface EndpointSpec {
  readonly url: string | FromSecret;
  readonly headers?: Readonly<Record<string, HeaderSource>>;
  /** The name of the secret that signs each call, as Standard Webhooks describes. */
  readonly signingSecret?: string;
  readonly auth?: AuthSpec;
}

/** An Endpoint's address as it may be shown. For a secret one, that is only the secret's name. */
export function shownUrlOf({ url }: Pick<EndpointSpec, "url">): string {
  return typeof url === "string" ? url : `secret:${url.secret}`;
}
