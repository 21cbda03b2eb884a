import { MIB } from "../../settings.ts";
import { TextFault } from "./fault.ts";

interface Decoded {
  /** With `\n` line ends and no byte order marks. */
  readonly text: string;
  readonly fault?: TextFault;
}

type Encoding = "utf-8" | "utf-16le" | "utf-16be";

const SAMPLE_BYTES = 1024;
const SAVE_AS_UTF8 = "save the file as UTF-8";

/** Without a mark, UTF-16 shows in the zero that is half of each ASCII character. */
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

function isValid(bytes: Uint8Array, encoding: Encoding, stream: boolean): boolean {
  try {
    new TextDecoder(encoding, { fatal: true }).decode(bytes, { stream });
    return true;
  } catch {
    return false;
  }
}

/** The decoder does not say where it failed, so the place is found by halving. */
function validPrefix(bytes: Uint8Array, encoding: Encoding): string {
  let good = 0;
  let bad = bytes.length + 1;
  while (bad - good > 1) {
    const middle = Math.floor((good + bad) / 2);
    if (isValid(bytes.subarray(0, middle), encoding, true)) good = middle;
    else bad = middle;
  }
  return new TextDecoder(encoding).decode(bytes.subarray(0, good), { stream: true });
}

export function decode(bytes: Uint8Array, limitBytes: number): Decoded {
  if (bytes.length > limitBytes) {
    const limit = limitBytes % MIB === 0 ? `${limitBytes / MIB} MiB` : `${limitBytes} bytes`;
    const problem = `the file is larger than the limit of ${limit} (--max-manifest-bytes)`;
    return { text: "", fault: new TextFault(0, problem) };
  }
  const encoding = encodingOf(bytes);
  if (!isValid(bytes, encoding, false)) {
    const text = normalize(validPrefix(bytes, encoding));
    const problem = `the bytes here are not valid ${encoding.toUpperCase()}; ${SAVE_AS_UTF8}`;
    return { text, fault: new TextFault(text.length, problem) };
  }
  const text = normalize(new TextDecoder(encoding).decode(bytes));
  const zero = text.indexOf("\0");
  if (zero === -1) return { text };
  const problem = `a NUL character: this is binary, UTF-32 or a mix of encodings; ${SAVE_AS_UTF8}`;
  return { text, fault: new TextFault(zero, problem) };
}
