import type { HeaderList } from "@millrace/events";
import type { AuthSpec, Credentials, Obstacle, Target } from "@millrace/model";
import { badSecretFile, linesOf, type SecretFolder, type SecretProblem } from "@millrace/runtime";
import { standardKeyOf } from "@millrace/webhooks";
import type { TokenCache, TokenSource } from "./oauth2.ts";
import { secretPartsOf } from "./secret-url.ts";

/** A service outside the mesh. */
export type Outside = Target & { readonly kind: "http" | "nats" };

type Secret = readonly [name: string, value: string];

/** A target's credentials, with their secrets read. They are kept for one attempt only. */
export interface ResolvedCredentials {
  /** The target to call. It has the real URL, where the policy's only names a secret. */
  readonly target: Outside;
  readonly headers: HeaderList;
  readonly signingKeys: readonly Buffer[];
  readonly tokens?: TokenSource;
  /** The values that must not come back in a reply, a result or a dead letter. */
  readonly secrets: readonly Secret[];
}

export type CredentialsByTarget = ReadonlyMap<Target, ResolvedCredentials>;

interface Sources {
  readonly secrets: SecretFolder;
  readonly tokens: TokenCache;
}

const HEADER_TEXT = /^[\t -~]*$/;
const SIGNING_PREFIX = "whsec_";
const NOT_A_HEADER = badSecretFile("holds a line break, or another character no header can");
const NOT_A_SIGNING_SECRET = badSecretFile('must be "whsec_" and then base64');
const NOT_ONE_LINE = badSecretFile("must be one line");
const NOT_A_URL = badSecretFile("must be an http or https URL, with no user name or password");
const TOKEN_ADVICE = "check the Endpoint's auth.oauth2 and its secret; events wait meanwhile";

export function hasCredentials(target: Target | undefined): target is Outside {
  if (target?.kind !== "http" && target?.kind !== "nats") return false;
  const { headers, signingSecret, auth, secretUrl } = target;
  return (headers ?? signingSecret ?? auth ?? secretUrl) !== undefined;
}

/** Ends the reading of a target's credentials at the first that cannot be used. */
class Unusable extends Error {
  readonly obstacle: Obstacle;

  constructor(obstacle: Obstacle) {
    super(obstacle.message);
    this.obstacle = obstacle;
  }
}

function unusableSecret(name: string, { problem, advice }: SecretProblem): Unusable {
  const message = `the secret "${name}" ${problem}`;
  return new Unusable({ reason: "MissingSecret", message, advice });
}

/** Reads the secrets that a target names, and makes sure of its token if it needs one. */
export async function resolveCredentials(
  target: Outside,
  sources: Sources,
): Promise<ResolvedCredentials | Obstacle> {
  try {
    return await new CredentialReader(sources).read(target);
  } catch (error) {
    if (error instanceof Unusable) return error.obstacle;
    throw error;
  }
}

class CredentialReader {
  readonly #sources: Sources;
  readonly #secrets: Secret[] = [];

  constructor(sources: Sources) {
    this.#sources = sources;
  }

  async read(target: Outside): Promise<ResolvedCredentials> {
    const { secretUrl, auth } = target;
    const isUrlSecret = secretUrl !== undefined && target.kind === "http";
    return {
      target: isUrlSecret ? { ...target, url: await this.#url(secretUrl) } : target,
      headers: [...(await this.#headers(target)), ...(await this.#basic(auth?.basic))],
      signingKeys: await this.#signingKeys(target),
      tokens: await this.#tokens(auth?.oauth2, target.kind === "http" ? target.caCerts : undefined),
      secrets: this.#secrets,
    };
  }

  async #url({ secret, relative = "" }: NonNullable<Credentials["secretUrl"]>): Promise<string> {
    const text = await this.#line(secret);
    const url = /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
    if (url === undefined || url.username || url.password) throw unusableSecret(secret, NOT_A_URL);

    for (const part of secretPartsOf(url)) this.#secrets.push([secret, part]);
    return new URL(relative, url).href;
  }

  async #headers({ headers = {} }: Credentials): Promise<HeaderList> {
    const resolved: [string, string][] = [];
    for (const [header, source] of Object.entries(headers)) {
      if (typeof source === "string") {
        resolved.push([header, source]);
        continue;
      }
      const value = await this.#file(source.secret);
      if (!HEADER_TEXT.test(value)) throw unusableSecret(source.secret, NOT_A_HEADER);
      resolved.push([header, (source.prefix ?? "") + value]);
      this.#secrets.push([source.secret, value.trim() || value]);
    }
    return resolved;
  }

  async #basic(basic: AuthSpec["basic"]): Promise<HeaderList> {
    if (basic === undefined) return [];
    const { secret } = basic.password;
    const encoded = Buffer.from(`${basic.username}:${await this.#line(secret)}`).toString("base64");
    this.#secrets.push([secret, encoded]);
    return [["Authorization", `Basic ${encoded}`]];
  }

  /** The file has one secret on each line, so that a rotation can overlap. */
  async #signingKeys({ signingSecret: name }: Credentials): Promise<Buffer[]> {
    if (name === undefined) return [];
    const lines = linesOf(await this.#file(name));
    const keys = lines
      .filter((line) => line.startsWith(SIGNING_PREFIX))
      .flatMap((line) => standardKeyOf(line) ?? []);
    if (keys.length < Math.max(lines.length, 1)) throw unusableSecret(name, NOT_A_SIGNING_SECRET);
    for (const line of lines) this.#secrets.push([name, line.slice(SIGNING_PREFIX.length)]);
    return keys;
  }

  async #tokens(spec: AuthSpec["oauth2"], caCerts?: string): Promise<TokenSource | undefined> {
    if (spec === undefined) return undefined;
    const clientSecret = await this.#line(spec.clientSecret.secret);
    const source = this.#sources.tokens.sourceOf(spec, clientSecret, caCerts);
    const token = await source.get();
    if (!("problem" in token)) return source;
    const message = `no token can be had from ${spec.tokenUrl}: ${token.problem}`;
    throw new Unusable({ reason: "NoToken", message, advice: TOKEN_ADVICE });
  }

  async #line(name: string): Promise<string> {
    const [line, second] = linesOf(await this.#file(name));
    if (line === undefined || second !== undefined) throw unusableSecret(name, NOT_ONE_LINE);
    this.#secrets.push([name, line]);
    return line;
  }

  async #file(name: string): Promise<string> {
    const secret = await this.#sources.secrets.read(name);
    if ("problem" in secret) throw unusableSecret(name, secret);
    return secret.value;
  }
}
