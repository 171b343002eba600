// Runs before anything is painted, so that the screen in index.html has the reader's theme, is
// not in the wrong language, and is shown only if the page is going to open on it.
// It follows src/header.rs, src/browser/language.rs and src/playground/opening.rs.
{
  const OPENING = "order-json";
  const LANGUAGES = ["en", "nl", "ko", "ja"];
  const { dataset } = document.documentElement;

  /** @type {(storage: "localStorage" | "sessionStorage", name: string) => string | null} */
  const stored = (storage, name) => {
    try {
      return location.hash.startsWith("#/embed")
        ? null
        : window[storage].getItem(`reflexion.${name}`);
    } catch {
      return null;
    }
  };

  dataset.theme = stored("localStorage", "theme") ?? "";

  const scope = stored("sessionStorage", "open") === null ? "localStorage" : "sessionStorage";
  const opens =
    /^(#\/?(playground)?)?$/.test(location.hash) &&
    (stored(scope, "open.example") ?? OPENING) === OPENING &&
    ["draft", "run", "recipe"].every((name) => stored(scope, `open.${name}`) === null);

  const language = [stored("localStorage", "language") ?? "", ...navigator.languages]
    .map((tag) => tag.toLowerCase().split(/[-_]/)[0])
    .find((tag) => LANGUAGES.includes(tag));

  if (!opens) dataset.elsewhere = "";
  else if (language && language !== "en") dataset.awaits = language;

  // An attendee of a room never sees the opening example.
  if (!/^#\/join(\/|$)/.test(location.hash)) {
    for (const name of ["recipe", "recording", "provenance"]) {
      const href = `examples/${OPENING}/${name}.json`;
      const preload = { rel: "preload", as: "fetch", crossOrigin: "anonymous", href };
      document.head.append(Object.assign(document.createElement("link"), preload));
    }
  }
}
