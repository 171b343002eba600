// All that the page keeps in a browser, as JSON and back.

/** Call it on a page of the site, once that has saved its work. */
export function dumpStorage(page) {
  return page.evaluate(async () => {
    const result = (request) =>
      new Promise((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
      });
    const databases = [];
    for (const { name, version } of await indexedDB.databases()) {
      const database = await result(indexedDB.open(name));
      const stores = {};
      for (const store of database.objectStoreNames) {
        const opened = database.transaction(store).objectStore(store);
        const [keys, values] = await Promise.all(
          [opened.getAllKeys(), opened.getAll()].map(result),
        );
        stores[store] = keys.map((key, at) => [key, values[at]]);
      }
      database.close();
      databases.push({ name, version, stores });
    }
    return { databases, local: { ...localStorage }, session: { ...sessionStorage } };
  });
}

/** Leaves the tab on a file of `site` that starts nothing, with `dump` in its storage. */
export async function restoreStorage(page, site, dump) {
  await page.goto(`${site.url}icon.svg`);
  await page.evaluate(async ({ databases, local, session }) => {
    Object.assign(localStorage, local);
    Object.assign(sessionStorage, session);
    for (const { name, version, stores } of databases) {
      const request = indexedDB.open(name, version);
      request.onupgradeneeded = () => {
        for (const [store, entries] of Object.entries(stores)) {
          const made = request.result.createObjectStore(store);
          for (const [key, value] of entries) made.put(value, key);
        }
      };
      await new Promise((resolve, reject) => {
        request.onsuccess = resolve;
        request.onerror = () => reject(request.error);
      });
      request.result.close();
    }
  }, dump);
}
