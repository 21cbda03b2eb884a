import { createHmac, hash } from "node:crypto";

export function hmacOf(
  key: Buffer,
  signedPrefix: string,
  body: Uint8Array,
  algorithm = "sha256",
): Buffer {
  const hmac = createHmac(algorithm, key);
  // The prefix is made of headers' values, which have one character for each byte.
  if (signedPrefix !== "") hmac.update(signedPrefix, "latin1");
  // Asked for a Buffer, Node allocates memory outside the heap. A copy of a string comes from its pool.
  return Buffer.from(hmac.update(body).digest("binary"), "binary");
}

/** Tokens are compared by their hashes, so that the time taken does not reveal a token's length. */
export function hashOf(token: Buffer): Buffer {
  return hash("sha256", token, "buffer");
}

/** The bytes of each text that has the prefix and is then wholly in the encoding. */
export function decodeAll(
  texts: readonly string[],
  prefix: string,
  encoding: "hex" | "base64",
): Buffer[] {
  const decoded: Buffer[] = [];
  for (const text of texts) {
    if (!text.startsWith(prefix)) continue;
    const given = text.slice(prefix.length);
    const bytes = Buffer.from(given, encoding);
    // Node skips what it cannot decode, so the bytes are encoded again to see that nothing was lost.
    const again = bytes.toString(encoding);
    const isWhole =
      encoding === "hex"
        ? again === given.toLowerCase()
        : again === given || again.replaceAll("=", "") === given;
    if (isWhole) decoded.push(bytes);
  }
  return decoded;
}
