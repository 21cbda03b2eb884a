/** Plain text, or the content of a file in `--secrets`. */
export type HeaderSource = string | { readonly secret: string; readonly prefix?: string };

export interface EndpointSpec {
  readonly url: string;
  readonly headers?: Readonly<Record<string, HeaderSource>>;
  /** The name of the secret that signs each call, as Standard Webhooks describes. */
  readonly signingSecret?: string;
}
