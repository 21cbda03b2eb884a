import { isIP } from "node:net";
import { generate } from "selfsigned";
import type { Defer } from "./command.ts";
import { scratchFile } from "./configured-nats.ts";

const KEY = { keyType: "ec", algorithm: "sha256" } as const;

/** A new authority, and the files of two certificates that it signed for 127.0.0.1. */
export async function makeCertificates(defer: Defer) {
  const authority = await generate([{ name: "commonName", value: "Test authority" }], {
    ...KEY,
    extensions: [
      { name: "basicConstraints", cA: true, critical: true },
      { name: "keyUsage", keyCertSign: true, critical: true },
    ],
  });

  async function issue(name: string, host = "127.0.0.1") {
    const altName = isIP(host)
      ? ({ type: 7, ip: host } as const)
      : ({ type: 2, value: host } as const);
    const issued = await generate([{ name: "commonName", value: name }], {
      ...KEY,
      ca: { key: authority.private, cert: authority.cert },
      extensions: [
        { name: "extKeyUsage", serverAuth: true, clientAuth: true },
        { name: "subjectAltName", altNames: [altName] },
      ],
    });
    return {
      cert: await scratchFile(defer, `${name}.crt`, issued.cert),
      key: await scratchFile(defer, `${name}.key`, issued.private),
    };
  }
  return {
    ca: await scratchFile(defer, "ca.crt", authority.cert),
    server: await issue("server"),
    client: await issue("client"),
    /** Signs one more, for this name or address. */
    issue,
  };
}
