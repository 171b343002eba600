// npm run translations [-- ko …]: lists what is missing or wrong in the translations. It builds nothing.

import { fail, root } from "./lib/shell.js";
import { TRANSLATED, faultsOf } from "./lib/translations.js";

const tags = process.argv.length > 2 ? process.argv.slice(2) : TRANSLATED;
const unknown = tags.find((tag) => !TRANSLATED.includes(tag));
if (unknown) fail(`"${unknown}" is not a translation. There are: ${TRANSLATED.join(", ")}.`);

for (const tag of tags) {
  const faults = faultsOf(root, tag);
  console.log([...faults, `${tag}: ${faults.length || "nothing"} to mend`].join("\n"));
  if (faults.length > 0) process.exitCode = 1;
}
