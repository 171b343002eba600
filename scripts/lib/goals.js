// What a card of the gallery can say that its recording shows.

/** @typedef {import("./recording.js").Facts} Facts */
/** @typedef {{ rule: string, fits: (run: Facts) => boolean, retryPasses?: boolean }} Goal */

/** @type {Goal["fits"]} */
const recovers = ({ outcome, trials }) => outcome === "Passed" && trials > 1;

/** @type {Record<"recovery" | "failure" | "false-pass" | "tie", Goal>} */
export const GOALS = {
  recovery: {
    rule: "The first run that fails and then passes, hidden checks included.",
    fits: recovers,
  },
  failure: {
    rule: "The first run that never passes.",
    fits: ({ outcome, trials }) => outcome === "Failed" && trials > 1,
  },
  "false-pass": {
    rule: "The first run that fails, then passes its visible checks, and fails a hidden one.",
    fits: ({ outcome, trials }) => outcome === "False pass" && trials > 1,
  },
  tie: {
    rule: "The first run that fails and then passes, and whose one plain retry passes as soon.",
    fits: recovers,
    retryPasses: true,
  },
};

/**
 * @param {string} run an export
 * @returns {boolean[]} whether each trial passed its visible checks
 */
export function passesOf(run) {
  /** @type {{ type: string, path: string, score?: { passed: boolean } }[]} */
  const events = JSON.parse(run).events;
  const trials = events.filter(({ path }) => /^trial\/\d+$/.test(path));
  return trials.map((trial) =>
    events.some(({ path, score }) => path === `${trial.path}/score` && score?.passed),
  );
}
