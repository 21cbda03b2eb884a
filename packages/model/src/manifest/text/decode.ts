import { MIB } from "../../settings.ts";
import { TextFault } from "./fault.ts";

interface Decoded {
  /** With `\n` line ends and no byte order marks. */
  readonly text: string;
  readonly fault?: TextFault;
}

type Encoding = "utf-8" | "utf-16le" | "utf-16be";

/** The replacement character, U+FFFD, in each encoding. */
const REPLACEMENT_BYTES: Readonly<Record<Encoding, readonly number[]>> = {
  "utf-8": [0xef, 0xbf, 0xbd],
  "utf-16le": [0xfd, 0xff],
  "utf-16be": [0xff, 0xfd],
};

const SAMPLE_BYTES = 1024;
const SAVE_AS_UTF8 = "save the file as UTF-8";

/** Without a byte order mark, UTF-16 is recognized by the zero byte in each ASCII character. */
function encodingOf(bytes: Uint8Array): Encoding {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const zeros = sample.filter((byte) => byte === 0).length;
  if (zeros * 8 <= sample.length) return "utf-8";
  const zerosFirst = sample.filter((byte, index) => byte === 0 && index % 2 === 0).length;
  return zerosFirst * 2 > zeros ? "utf-16be" : "utf-16le";
}

/** Files that were joined with `cat` have a mark at the start of each part. */
function normalize(text: string): string {
  return text.replaceAll(/\r\n?/g, "\n").replaceAll(/^\ufeff+/gm, "");
}

/**
 * The decoder puts U+FFFD in place of invalid bytes. A file may also hold that character itself,
 * so each one is compared with the bytes that it came from. Returns -1 if all bytes were valid.
 */
function indexOfInvalid(text: string, bytes: Uint8Array, encoding: Encoding): number {
  let byteOffset = 0;
  let measuredUpTo = 0;
  for (const { index } of text.matchAll(/\ufffd/g)) {
    const between = text.slice(measuredUpTo, index);
    byteOffset += encoding === "utf-8" ? Buffer.byteLength(between) : between.length * 2;
    measuredUpTo = index;
    const isWritten = REPLACEMENT_BYTES[encoding].every(
      (byte, n) => bytes[byteOffset + n] === byte,
    );
    if (!isWritten) return index;
  }
  return -1;
}

export function decode(bytes: Uint8Array, limitBytes: number): Decoded {
  if (bytes.length > limitBytes) {
    const limit = limitBytes % MIB === 0 ? `${limitBytes / MIB} MiB` : `${limitBytes} bytes`;
    const problem = `the file is larger than the limit of ${limit} (--max-manifest-bytes)`;
    return { text: "", fault: new TextFault(0, problem) };
  }
  const encoding = encodingOf(bytes);
  // A byte order mark is kept for now, so that places in the text can be mapped to bytes.
  const decoded = new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
  const invalid = indexOfInvalid(decoded, bytes, encoding);
  if (invalid !== -1) {
    const text = normalize(decoded.slice(0, invalid));
    const problem = `the bytes here are not valid ${encoding.toUpperCase()}; ${SAVE_AS_UTF8}`;
    return { text, fault: new TextFault(text.length, problem) };
  }
  const text = normalize(decoded);
  const zero = text.indexOf("\0");
  if (zero === -1) return { text };
  const problem = `a NUL character: this is binary, UTF-32 or a mix of encodings; ${SAVE_AS_UTF8}`;
  return { text, fault: new TextFault(zero, problem) };
}
