import { readFileSync } from "node:fs";
import { unescape } from "node:querystring";
import { createSecureContext } from "node:tls";
import { UsageError, UserError } from "@millrace/operations";
import { unreadable } from "@millrace/operations/files";
import { canSign, messageOf, type NatsAccess, type TlsIdentity } from "@millrace/runtime";
import type { NatsFlags } from "./flags.ts";

/** No message from here repeats `--nats` or a file's content, since they hold secrets. */
export function natsAccess(urls: string, flags: NatsFlags): NatsAccess {
  const parsed = urls.split(",").map(parseUrl);
  const login = parsed.find(({ username, password }) => username !== "" || password !== "");
  // A raw "," cuts a login in two, and its first half would be taken for a host, and be shown.
  if (login && login !== parsed[0]) {
    throw new UsageError(`a login goes in the first address of --nats, ${ESCAPING}`);
  }
  const { natsCreds, natsNkey, natsCa } = flags;
  if ([login, natsCreds, natsNkey].filter(Boolean).length > 1) {
    throw new UsageError("give only one of a user in --nats, --nats-creds and --nats-nkey");
  }

  const identity = readIdentity(flags.natsCert, flags.natsKey, "--nats-cert and --nats-key");
  const ca = natsCa && readSecret("--nats-ca", natsCa, /BEGIN CERTIFICATE/, "a PEM certificate");
  const wantsTls = ca || identity || parsed.some(({ protocol }) => protocol === "tls:");
  return {
    servers: parsed.map(({ protocol, host }) => `${protocol}//${host}`),
    ...(login && loginOf(login)),
    creds: natsCreds && readCreds(natsCreds),
    nkeySeed: natsNkey && readSeed(natsNkey),
    tls: wantsTls ? { ca, ...identity } : undefined,
  };
}

const SEED = /\bSU[A-Z2-7]{56}\b/;
const ESCAPING = "with any / ? # or , in a password percent-encoded";

function parseUrl(text: string, index: number): URL {
  const written = text.includes("://") ? text.trim() : `nats://${text.trim()}`;
  const url = URL.canParse(written) ? new URL(written) : undefined;
  // A password with a raw "/", "?" or "#" would otherwise be taken for the host, and be shown.
  const isWhole = url?.hostname && url.pathname.length <= 1 && !/[?#]/.test(written);
  if (url && isWhole && /^(nats|tls):$/.test(url.protocol)) return url;
  throw new UsageError(
    `address ${index + 1} in --nats must look like nats://HOST:PORT or ` +
      `tls://USER:PASSWORD@HOST:PORT, ${ESCAPING}`,
  );
}

function loginOf({ username, password }: URL): Pick<NatsAccess, "user" | "pass" | "token"> {
  if (password === "") return { token: unescape(username) };
  return { user: unescape(username), pass: unescape(password) };
}

/** An error does not repeat `path`, because the user may have given the secret itself by mistake. */
function readText(flag: string, path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    return unreadable(`the file named by ${flag}`)(error);
  }
}

function readSecret(flag: string, path: string, shape: RegExp, what: string): string {
  if (shape.test(path)) throw new UsageError(`${flag} takes the path of a file, not its content`);
  const text = readText(flag, path);
  if (!shape.test(text)) throw new UserError(`${flag}: ${path} is not ${what}`);
  return text;
}

function readCreds(path: string): string {
  const what = "a NATS credentials file";
  const creds = readSecret("--nats-creds", path, /USER JWT[^]*NKEY SEED/, what);
  if (!canSign({ creds }))
    throw new UserError(`--nats-creds: ${path} is not ${what}, or is damaged`);
  return creds;
}

function readSeed(path: string): string | undefined {
  const nkeySeed = SEED.exec(readSecret("--nats-nkey", path, SEED, "a user's nkey seed"))?.[0];
  if (!canSign({ nkeySeed })) throw new UserError(`--nats-nkey: ${path} holds a damaged seed`);
  return nkeySeed;
}

export function readIdentity(
  certPath: string | undefined,
  keyPath: string | undefined,
  flags: string,
): TlsIdentity | undefined {
  if (certPath === undefined && keyPath === undefined) return undefined;
  if (certPath === undefined || keyPath === undefined) throw new UsageError(`${flags} go together`);

  const identity = {
    cert: readSecret(flags, certPath, /BEGIN CERTIFICATE/, "a PEM certificate"),
    key: readSecret(flags, keyPath, /BEGIN [A-Z ]*PRIVATE KEY/, "a PEM private key"),
  };
  try {
    createSecureContext(identity);
  } catch (error) {
    throw new UserError(`${flags} are not a certificate and its key: ${messageOf(error)}`);
  }
  return identity;
}
