// A subscriber that runs in a container, and that a test reads and steers over its published port.
import { createServer } from "node:http";

const calls = [];
/** While this is an array, answers wait in it. */
let held;

const routes = {
  "/calls": (response) => response.end(JSON.stringify(calls)),
  "/hold": (response) => {
    held ??= [];
    response.end();
  },
  "/release": (response) => {
    for (const answer of held ?? []) answer();
    held = undefined;
    response.end();
  },
};

const server = createServer((request, response) => {
  request.resume();
  if (request.url in routes) return routes[request.url](response);

  const { socket, headers } = request;
  const call = { id: headers["ce-id"], from: socket.remoteAddress, answered: false };
  calls.push(call);
  const answer = () => {
    call.answered = !socket.destroyed;
    response.writeHead(202).end();
  };
  return held ? held.push(answer) : answer();
});
// Closing an idle connection could race with a call, and fail it.
server.keepAliveTimeout = 600_000;
server.listen(8080, "0.0.0.0");
