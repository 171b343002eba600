// On a first visit a large part may be fetched before the service worker is there to store it.

/**
 * Has the service worker store those of the site's files at `urls` that it lacks, once it has started.
 * @param {URL[]} urls
 */
export function keep(urls) {
  const message = { keep: urls.map(String) };
  navigator.serviceWorker?.ready.then(({ active }) => active?.postMessage(message));
}
