// Starts the WebAssembly that the worker is named after. The page passes its build's id, so that
// neither a cache nor a server that has moved on pairs it with another build's worker.

const query = self.location.search;

import(`./${self.name}.js${query}`)
  .then((worker) =>
    query === `?${worker.build}`
      ? worker.default({ module_or_path: `${self.name}_bg.wasm${query}` })
      : postMessage("outdated"),
  )
  // A rejection would pass unseen; an error reaches the page.
  .catch(reportError);
