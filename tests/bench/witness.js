// The server that pages tell what they really got. It is a WebSocket, because some tools wait for a request and others
// do not, so that checking by one would change what is timed.

/** Adds what pages report to the records of the world's own server. */
export function startWitness(world) {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const { socket, response } = Deno.upgradeWebSocket(request, { idleTimeout: 0 });
    socket.onmessage = ({ data }) => world.server.records.push(JSON.parse(data));
    return response;
  });
  world.witnessPort = server.addr.port;
  world.cleanUps.push(() => void server.shutdown());
}
