// A worker's first script. It runs a language's bundle from the bytes that it is sent, and then does
// one order. The port stays in this closure, out of a candidate's reach.

/** @type {WebAssembly.Module | undefined} */
let compiled;

// Other browsers refuse an opaque origin a cache. WebKit gives it one of its own.
for (let owner = self; owner; owner = Object.getPrototypeOf(owner)) {
  Reflect.deleteProperty(owner, "caches");
}

self.onmessage = async ({ data, ports: [port] }) => {
  if (!port) return void (compiled = data);
  self.onmessage = null;
  const send = port.postMessage.bind(port);
  try {
    // Not imported: on https, WebKit takes a blob: URL of an opaque origin for mixed content.
    const bundle = new TextDecoder().decode(data.files[data.main]);
    const { start } = new Function(`${bundle}\nreturn harness;`)();
    const { perform, snapshot } = await start({ ...data, compiled }, send);
    port.onmessage = ({ data: order }) => perform(order);
    send({ snapshot }, snapshot ? [snapshot] : []);
  } catch (error) {
    send({ failure: String(error) });
  }
};

export {};
