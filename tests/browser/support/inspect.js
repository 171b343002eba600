// What is wrong with how the page stands: panes that overflow, and serious faults of access.

import axe from "axe-core";

const PANES =
  "html, .top, .stage, .trials, .scene, .recipe-forms, .transport, dialog, .library, main, .leaf";

export async function faultsOf(page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  return page.evaluate(async (panes) => {
    const { violations } = await window.axe.run();
    return [
      ...[...document.querySelectorAll(panes)]
        .filter((pane) => pane.scrollWidth > pane.clientWidth + 1)
        .map((pane) => `${pane.className} overflows`),
      ...violations
        .filter((v) => ["serious", "critical"].includes(v.impact))
        .flatMap((v) => v.nodes.map((n) => `${v.id}: ${n.html}`)),
    ];
  }, PANES);
}
