// A language's workers. Each runs one candidate, and one spare is kept ready for the next.

import { openCage } from "./cage.js";
import { download } from "./download.js";

/** @import { Files, Language, Progress } from "./protocol.js" */
/** @import { Cell } from "./cage.js" */

export class Pool {
  /** @type {Files | undefined} */
  #files;
  /** @type {Blob | undefined} the memory of an interpreter that has run no candidate */
  #snapshot;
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
    const cage = await openCage(files);
    const main = `${this.language}/main.js`;
    const wantsSnapshot = this.#snapshotsWork && !this.#snapshot;
    try {
      const setup = { main, files, snapshot: this.#snapshot, wantsSnapshot };
      const { cell, snapshot } = await cage.spawn(setup, files["vendor/pyodide.asm.wasm"]);
      if (snapshot) this.#snapshot = new Blob([snapshot]);
      return cell;
    } catch (error) {
      if (cage.isLost || !this.#snapshotsWork) throw error;
      // Snapshots are a private API of Pyodide. Without them every start is a cold one.
      this.#snapshotsWork = false;
      this.#snapshot = undefined;
      return this.#boot(files);
    }
  }
}
