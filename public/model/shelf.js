// The weights on this device. They are kept in pieces, so that a download can go on where it broke
// off, and in IndexedDB, which a page on plain http has too.

/**
 * @typedef {object} Entry
 * @property {string} name
 * @property {string} source where it came from; other weights under the same name have another
 * @property {number} size
 * @property {number} stored how many of its bytes are here
 */

/** @type {Promise<IDBDatabase> | undefined} */
let opening;

/**
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(entries: IDBObjectStore, pieces: IDBObjectStore) => () => T} work gives the reader of its result
 * @returns {Promise<T>}
 */
async function transact(mode, work) {
  opening ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("reflexion-models", 1);
    request.onupgradeneeded = () => {
      request.result.createObjectStore("entries", { keyPath: "name" });
      request.result.createObjectStore("pieces");
    };
    request.onsuccess = () => {
      request.result.onclose = () => (opening = undefined);
      resolve(request.result);
    };
    request.onerror = () => {
      opening = undefined;
      reject(request.error);
    };
  });
  const transaction = (await opening).transaction(["entries", "pieces"], mode);
  const result = work(transaction.objectStore("entries"), transaction.objectStore("pieces"));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(result());
    transaction.onabort = () => reject(transaction.error);
  });
}

const piecesOf = (/** @type {string} */ name) => IDBKeyRange.bound([name, 0], [name, Infinity]);

/** @returns {Promise<Entry[]>} */
export function entries() {
  return transact("readonly", (entries) => {
    const all = entries.getAll();
    return () => all.result;
  });
}

/**
 * @param {string} name
 * @returns {Promise<{ source: string, weights: Blob } | undefined>} nothing unless all of it is here
 */
export function open(name) {
  return transact("readonly", (entries, pieces) => {
    const [entry, all] = [entries.get(name), pieces.getAll(piecesOf(name))];
    return () => {
      const weights = new Blob(all.result);
      return weights.size === entry.result?.size
        ? { source: entry.result.source, weights }
        : undefined;
    };
  });
}

/**
 * Stores `piece` at the end of what `entry` has. The first piece replaces whatever had its name.
 * @param {Entry} entry
 * @param {Blob} piece
 */
export function append(entry, piece) {
  return transact("readwrite", (entries, pieces) => {
    // Two tabs may be at the same download. The last to write then has the say.
    pieces.delete(IDBKeyRange.bound([entry.name, entry.stored], [entry.name, Infinity]));
    pieces.put(piece, [entry.name, entry.stored]);
    const grown = { ...entry, stored: entry.stored + piece.size };
    entries.put(grown);
    return () => grown;
  });
}

/** @param {string} name */
export function remove(name) {
  return transact("readwrite", (entries, pieces) => {
    entries.delete(name);
    pieces.delete(piecesOf(name));
    return () => {};
  });
}
