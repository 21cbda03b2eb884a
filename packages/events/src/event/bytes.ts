/** A view of the same memory, never a copy. */
export function asBuffer(bytes: Uint8Array): Buffer {
  if (Buffer.isBuffer(bytes)) return bytes;
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** The length of a leading UTF-8 byte order mark, or 0. */
export function bomLength(bytes: Uint8Array): number {
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
}

/**
 * Decodes base64, with or without padding. Returns undefined for invalid text, where Node alone
 * would skip the stray characters and so change the data silently.
 */
export function decodeBase64(text: string): Uint8Array | undefined {
  if (!/^[A-Za-z0-9+/]*={0,2}$/.test(text)) return undefined;
  const remainder = text.length % 4;
  const isWhole = text.endsWith("=") ? remainder === 0 : remainder !== 1;
  return isWhole ? Buffer.from(text, "base64") : undefined;
}
