import { readFile } from "node:fs/promises";
import { readClientTokens, readToken, UserError } from "@millrace/operations";
import { unreadable } from "@millrace/operations/files";
import { printAs, tell } from "../../terminal/output.ts";
import type { ClientFlags } from "../flags.ts";

const NAME = "millrace";
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** Gives kubectl the server, token and authority that the other client commands would use. */
export async function kubeconfig({ server, namespace }: ClientFlags): Promise<void> {
  const { adminToken } = readClientTokens();
  const isTls = new URL(server).protocol === "https:";
  if (adminToken && !isTls) {
    const variable = readToken("MILLRACE_TOKEN") ? "MILLRACE_TOKEN" : "MILLRACE_ADMIN_TOKEN";
    tell(
      `warning: kubectl sends a token only over TLS, so ${variable} is left out; ` +
        "start the server with --tls-cert and --tls-key, and give --server its https address",
    );
  }

  const authority = isTls ? await privateAuthority() : undefined;
  // Over TLS, kubectl asks for a password unless it has some token.
  const token = isTls ? (adminToken ?? "anonymous") : undefined;
  await printAs("yaml", {
    apiVersion: "v1",
    kind: "Config",
    clusters: [{ name: NAME, cluster: { server, "certificate-authority-data": authority } }],
    users: [{ name: NAME, user: { token } }],
    contexts: [{ name: NAME, context: { cluster: NAME, user: NAME, namespace } }],
    "current-context": NAME,
  });
}

async function privateAuthority(): Promise<string | undefined> {
  const path = process.env.NODE_EXTRA_CA_CERTS;
  if (!path) return undefined;
  const text = await readFile(path, "utf8").catch(unreadable(`NODE_EXTRA_CA_CERTS (${path})`));
  // The file may also hold a key, which must not be passed on.
  const certificates = text.match(CERTIFICATE);
  if (!certificates) throw new UserError(`NODE_EXTRA_CA_CERTS (${path}) holds no PEM certificate`);
  return Buffer.from(`${certificates.join("\n")}\n`).toString("base64");
}
