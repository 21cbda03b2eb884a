// Stand-ins for a stock API, a payments API behind OAuth2, a chat webhook and an archive.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const CLIENT = `Basic ${btoa("shop:example-payments-client-secret")}`;
const tokens = new Set();

function issueToken({ headers }) {
  if (headers.authorization !== CLIENT) return [401, { error: "invalid_client" }];
  const token = randomUUID();
  tokens.add(`Bearer ${token}`);
  return [200, { access_token: token, token_type: "Bearer", expires_in: 3600 }];
}

function reserve({ url }, body) {
  console.log("reserved", url, body);
  return [201, { warehouse: "north" }];
}

function charge({ headers }, body) {
  if (!tokens.has(headers.authorization)) return [401, { error: "invalid_token" }];
  console.log("charged", body);
  return [201, { id: `ch_${new URLSearchParams(body).get("order")}`, status: "paid" }];
}

function post(_request, body) {
  console.log("chat", JSON.parse(body).text);
  return [200, "ok"];
}

function archive(_request, body) {
  console.log("archived", body);
  return [202, ""];
}

const ROUTES = [
  ["POST /oauth/token", issueToken],
  ["PUT /stock/", reserve],
  ["POST /payments/charges", charge],
  ["POST /chat/hooks/example-chat-token", post],
  ["POST /archive", archive],
];

async function answer(request, response) {
  const route = ROUTES.find(([start]) => `${request.method} ${request.url}`.startsWith(start));
  const [status, body] = route ? route[1](request, await text(request)) : [404, "not found"];
  const isText = typeof body === "string";
  response.writeHead(status, { "content-type": isText ? "text/plain" : "application/json" });
  response.end(isText ? body : JSON.stringify(body));
}

const server = createServer((request, response) => {
  answer(request, response).catch(() => response.writeHead(400).end());
});
server.listen(Number(process.env.PORT ?? 9003), "127.0.0.1", () => {
  console.log(`the stand-ins listen on port ${server.address().port}`);
});
