// A language's workers. Each runs one candidate, and one spare is kept ready for the next.

import { openCage } from "./cage.js";
import { download } from "./download.js";

/** @import { Files, Language, Progress, Setup } from "./protocol.js" */
/** @import { Cage, Cell } from "./cage.js" */

export class Pool {
  /** @type {Files | undefined} */
  #files;
  /** @type {Cage | undefined} the one that holds the files */
  #cage;
  /** @type {Partial<Setup>} what that has yet to be told */
  #changes = {};
  #snapshotsWork = true;
  /** @type {Promise<Cell> | undefined} */
  #spare;

  /** @param {Language} language */
  constructor(language) {
    this.language = language;
  }

  /** @param {Progress} [progress] */
  fill(progress) {
    if (this.#spare) return this.#spare;
    const spare = this.#start(progress);
    // Whoever takes it is told. The check after that starts afresh.
    spare.catch(() => (this.#spare = undefined));
    return (this.#spare = spare);
  }

  /** @param {Progress} [progress] */
  async take(progress) {
    const cell = await this.fill(progress);
    this.#spare = undefined;
    return cell;
  }

  /** @param {Progress} [progress] */
  async #start(progress) {
    if (this.#files) return this.#boot(this.#files);
    // JavaScript's few files are not worth a bar, and would disturb Python's.
    const tell = (this.language === "python" && progress) || (() => {});
    try {
      this.#files = await download(this.language, tell);
      return await this.#boot(this.#files);
    } finally {
      tell();
    }
  }

  /**
   * @param {Files} files
   * @returns {Promise<Cell>}
   */
  async #boot(files) {
    const cage = openCage(files);
    if (cage !== this.#cage) this.#changes = { files, wantsSnapshot: this.#snapshotsWork };
    this.#cage = cage;
    try {
      const main = `${this.language}.js`;
      const { cell, snapshot } = await cage.spawn({ ...this.#changes, main });
      this.#changes = snapshot ? { snapshot, wantsSnapshot: false } : {};
      return cell;
    } catch (error) {
      if (cage.isLost || !this.#snapshotsWork) throw error;
      // Snapshots are a private API of Pyodide. Without them every start is a cold one.
      this.#snapshotsWork = false;
      this.#changes = { snapshot: undefined, wantsSnapshot: false };
      return this.#boot(files);
    }
  }
}
