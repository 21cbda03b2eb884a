// Stand-ins for the six APIs that the flow calls. They know nothing of Millrace or of each other.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

let lastId = 0;
const newId = (prefix) => `${prefix}_${(lastId += 1)}`;

function reserve(body, sku) {
  const id = newId("res");
  console.log(`reserved ${JSON.parse(body).qty} ${decodeURIComponent(sku)} as ${id}`);
  return [201, { id }];
}

function unreserve(_body, id) {
  console.log(`unreserved ${id}`);
  return [200, {}];
}

function score(body) {
  return [200, { score: JSON.parse(body).email?.endsWith("@fraud.example") ? 95 : 5 }];
}

function quote() {
  return [200, { carrier: "post", price: 4.5 }];
}

function charge(body) {
  const form = new URLSearchParams(body);
  const id = newId("ch");
  console.log(`charged ${form.get("amount")} for order ${form.get("order")} as ${id}`);
  return [201, { id }];
}

function refund(body) {
  console.log(`refunded ${new URLSearchParams(body).get("charge")}`);
  return [201, {}];
}

function ship(body) {
  const { order, country } = JSON.parse(body);
  if (country === "AQ") return [422, { error: "no carrier goes to Antarctica" }];
  console.log(`shipped order ${order}`);
  return [201, { id: newId("parcel") }];
}

function post(body) {
  console.log(`chat: ${JSON.parse(body).text}`);
  return [200, {}];
}

const ROUTES = [
  [/^PUT \/warehouse\/stock\/([^/]+)\/reservations$/, reserve],
  [/^DELETE \/warehouse\/reservations\/(\w+)$/, unreserve],
  [/^POST \/fraud$/, score],
  [/^POST \/quotes$/, quote],
  [/^POST \/payments\/charges$/, charge],
  [/^POST \/payments\/refunds$/, refund],
  [/^POST \/shipping$/, ship],
  [/^POST \/chat$/, post],
];

async function answer(request) {
  for (const [pattern, handle] of ROUTES) {
    const match = pattern.exec(`${request.method} ${request.url}`);
    if (match) return handle(await text(request), match[1]);
  }
  return [404, { error: "not found" }];
}

async function respond(request, response) {
  const [status, body] = await answer(request).catch(() => [400, { error: "bad request" }]);
  response.writeHead(status, { "content-type": "application/json" });
  response.end(JSON.stringify(body));
}

const server = createServer((request, response) => void respond(request, response));
server.listen(Number(process.env.PORT ?? 9004), "127.0.0.1", () => {
  console.log(`the stand-ins listen on port ${server.address().port}`);
});
