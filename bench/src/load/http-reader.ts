const END_OF_HEAD = Buffer.from("\r\n\r\n");
const CONTENT_LENGTH = /\r\ncontent-length: *(\d+)/i;
const CHUNKED = /\r\ntransfer-encoding: *chunked/i;
const EMPTY_CHUNKED_BODY = "0\r\n\r\n".length;

/**
 * Splits one connection's bytes into HTTP messages, and skips their bodies. It reads only what the
 * contenders write, so a chunked body must be empty. The load shares its cores with what it
 * measures, which is why it does without node:http.
 */
export function httpReader(
  onMessage: (head: string, bodyBytes: number) => void,
): (chunk: Buffer) => void {
  let partialHead: Buffer | undefined;
  let head: string | undefined;
  let bodyBytes = 0;
  let toSkip = 0;

  return (chunk) => {
    const bytes = partialHead ? Buffer.concat([partialHead, chunk]) : chunk;
    partialHead = undefined;
    for (let at = 0; at < bytes.length; ) {
      if (head === undefined) {
        const end = bytes.indexOf(END_OF_HEAD, at);
        if (end < 0) {
          // A copy, since the caller may use its buffer again.
          partialHead = Buffer.from(bytes.subarray(at));
          return;
        }
        head = bytes.toString("latin1", at, end);
        at = end + END_OF_HEAD.length;
        const length = CONTENT_LENGTH.exec(head)?.[1];
        bodyBytes = Number(length ?? 0);
        toSkip = length === undefined && CHUNKED.test(head) ? EMPTY_CHUNKED_BODY : bodyBytes;
      }
      const skipped = Math.min(toSkip, bytes.length - at);
      at += skipped;
      toSkip -= skipped;
      if (toSkip > 0) return;
      onMessage(head, bodyBytes);
      head = undefined;
    }
  };
}
