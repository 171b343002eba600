// Starts the WebAssembly that the worker is named after. The page passes the build's id, so that a
// cache never pairs it with another build's worker.

const build = self.location.search;

import(`./${self.name}.js${build}`)
  .then((worker) => worker.default({ module_or_path: `${self.name}_bg.wasm${build}` }))
  // A rejection would pass unseen; an error reaches the page.
  .catch(reportError);
