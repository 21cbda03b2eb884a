// The fastest possible relay, as an upper bound: node:http in, undici's `dispatch` out, 202 at
// once, and nothing stored or checked.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type Dispatcher, Pool } from "undici";
import { eventHeaders } from "./event-headers.ts";

const [subscriber = ""] = process.argv.slice(2);
const pool = new Pool(subscriber, { connections: 64 });

const ignoreResponse: Dispatcher.DispatchHandler = {
  onRequestStart() {},
  onResponseStart() {},
  onResponseData() {},
  onResponseEnd() {},
  onResponseError: (_controller, error) => console.error(error.message),
};

const server = createServer((request, response) => {
  const chunks: Buffer[] = [];
  request.on("data", (chunk: Buffer) => chunks.push(chunk));
  request.on("end", () => {
    response.statusCode = 202;
    response.end();
    const headers = eventHeaders(request.headers);
    const body = chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
    pool.dispatch({ method: "POST", path: "/", headers, body }, ignoreResponse);
  });
});

server.listen(0, "127.0.0.1", () => {
  const { port } = server.address() as AddressInfo;
  console.log(JSON.stringify({ url: `http://127.0.0.1:${port}` }));
});
