import { X509Certificate } from "node:crypto";
import { KIB } from "../../settings.ts";
import { CERTIFICATES_BYTES } from "../limits.ts";

const BEGIN = "-----BEGIN ";

function isCertificate(pem: string): boolean {
  if (!pem.startsWith(`${BEGIN}CERTIFICATE-----`)) return false;
  try {
    return new X509Certificate(pem).raw.length > 0;
  } catch {
    return false;
  }
}

/** TLS passes over a damaged authority in silence. The text is never repeated: it may be a key. */
export function certificatesProblem(pem: string): string | undefined {
  if (pem.includes("PRIVATE KEY")) {
    return "holds a private key, which must stay with its server; give only certificates";
  }
  if (new TextEncoder().encode(pem).length > CERTIFICATES_BYTES) {
    return `is larger than the limit of ${CERTIFICATES_BYTES / KIB} KiB`;
  }
  // Bundles have comments between their certificates.
  const blocks = pem.split(/^(?=-----BEGIN )/m).filter((block) => block.includes(BEGIN));
  if (blocks.length === 0) {
    return `must be the text of PEM certificates, each starting with "${BEGIN}CERTIFICATE-----"`;
  }
  const damaged = blocks.findIndex(
    (block) => block.lastIndexOf(BEGIN) > 0 || !isCertificate(block),
  );
  if (damaged === -1) return undefined;
  return `has a PEM block (number ${damaged + 1}) that is no whole certificate; in YAML, "CACerts: |" keeps its lines`;
}
