//! Fetching the text of a language, and which language the person wants.

use std::cell::Cell;
use std::pin::pin;

use futures::future::{Either, join_all, select};
use gloo_net::http::Request;
use js_sys::{JSON, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::MessageEvent;

use crate::calls::scope;
use crate::page::{PageClock, window};
use crate::settings::Scope;
use reflexion_core::Clock;
use reflexion_core::recipe::Recipe;
use reflexion_core::text::{self, Locale, Message, store};

const CHOSEN: &str = "language";
const UNTRANSLATED: &str = "null";
/// The page opens in English if its language takes longer, and changes once that has come.
const PATIENCE_MS: u32 = 4000;
/// After a request that blocked and failed, none is made for this long.
const RETRY_MS: f64 = 3000.0;

thread_local! {
    static FAILED_AT: Cell<f64> = const { Cell::new(f64::NEG_INFINITY) };
}

/// The one chosen on this device, or else the first of the browser's that there is.
pub fn wanted() -> Locale {
    let browsers = window().navigator().languages().to_vec();
    let browsers = browsers.iter().filter_map(JsValue::as_string);
    let mut tags = Scope::Device.get(CHOSEN).into_iter().chain(browsers);
    tags.find_map(|tag| Locale::of(&tag)).unwrap_or_default()
}

pub fn remember(locale: Locale) {
    Scope::Device.set(CHOSEN, Some(locale.tag()));
}

/// Words the page's text in `locale` from now on.
pub fn speak(locale: Locale) {
    locale.speak();
    let root = window().document().and_then(|document| document.document_element());
    root.map(|root| root.set_attribute("lang", locale.tag()));
}

/// Gets the text that the first view will need, if that comes soon.
pub async fn prepare() {
    let (locale, hash) = (wanted(), window().location().hash().unwrap_or_default());
    if is_served_from_cache() {
        load(Locale::English).await;
    }
    if locale.is_english() && ["", "#/playground"].contains(&&*hash) {
        return;
    }
    let (loading, patience) = (pin!(load(locale)), pin!(PageClock.sleep(PATIENCE_MS)));
    if let Either::Left((true, _)) = select(loading, patience).await {
        speak(locale);
    }
}

/// A request that blocks goes past the service worker, so with the network off nothing can wait for one.
fn is_served_from_cache() -> bool {
    let field = |of: JsValue, name: &str| Reflect::get(&of, &name.into()).unwrap_or_default();
    field(field(window().navigator().into(), "serviceWorker"), "controller").is_truthy()
}

/// Fetches the catalogue of `locale`, and gives whether all of it came.
pub async fn load(locale: Locale) -> bool {
    let paths = text::catalogue_paths(locale);
    let exists = |path: &String| store::held(path) != Some(UNTRANSLATED);
    fetch_all(paths.clone()).await && paths.iter().any(exists)
}

/// Fetches what a model is sent in the language of `recipe`, so that English never stands in unseen.
pub async fn load_prompts(recipe: &Recipe) -> Result<(), Message> {
    let language = recipe.language;
    let paths = [recipe.prompt_paths(), text::catalogue_paths(language)].concat();
    match language.is_english() || fetch_all(paths).await {
        true => Ok(()),
        false => {
            Err(Message::new("form.language-unreachable").with("language", language.own_name()))
        }
    }
}

/// Fetches the files that are not held yet, and gives whether all are now.
pub async fn fetch_all(paths: Vec<String>) -> bool {
    let fetch = async |path: String| {
        if store::held(&path).is_none() {
            let response = Request::get(&url(&path)).send().await.ok()?;
            store::hold(&path, checked(&path, response.status(), response.text().await.ok()?)?);
        }
        Some(())
    };
    join_all(paths.into_iter().map(fetch)).await.iter().all(Option::is_some)
}

pub fn install_in_page() {
    store::install(&[], fetch_at_once);
}

/// The message that opens a conversation names the interface's language.
pub fn install_in_worker() {
    store::install(store::COMPILED, fetch_at_once);
    let note = Closure::<dyn Fn(MessageEvent)>::new(|event: MessageEvent| {
        let tag = event.data().as_string().unwrap_or_default();
        Locale::of(&tag).unwrap_or_default().set_readers();
    });
    _ = scope().add_event_listener_with_callback("message", note.into_js_value().unchecked_ref());
}

/// With the build's id, as the workers' files are, so that a cache never gives another build's.
fn url(path: &str) -> String {
    let of_page = |page: web_sys::Window| {
        let stamp = page.document()?.query_selector("meta[name=build]").ok()??;
        Some(format!("?{}", stamp.get_attribute("content")?))
    };
    let build = web_sys::window().map_or_else(|| Some(scope().location().search()), of_page);
    format!("{path}{}", build.unwrap_or_default())
}

/// The body, unless it is an error or the sign-in page of a Wi-Fi network.
fn checked(path: &str, status: u16, body: String) -> Option<String> {
    let is_catalogue = path.starts_with("locales/");
    match status {
        // English stands in for a file that has not been translated.
        404 if is_catalogue && !path.starts_with("locales/en/") => Some(UNTRANSLATED.to_owned()),
        200 if is_catalogue => JSON::parse(&body).is_ok().then_some(body),
        200 => (!body.trim_start().starts_with('<')).then_some(body),
        _ => None,
    }
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = XMLHttpRequest)]
    type Blocking;
    #[wasm_bindgen(constructor, js_class = "XMLHttpRequest")]
    fn new() -> Blocking;
    #[wasm_bindgen(method, catch)]
    fn open(this: &Blocking, method: &str, url: &str, is_async: bool) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    fn send(this: &Blocking) -> Result<(), JsValue>;
    #[wasm_bindgen(method, getter)]
    fn status(this: &Blocking) -> u16;
    #[wasm_bindgen(method, getter, js_name = responseText)]
    fn text(this: &Blocking) -> String;
}

/// Wording a message cannot await, so a file that has not come yet is waited for.
fn fetch_at_once(path: &str) -> Option<String> {
    if PageClock.now() - FAILED_AT.get() < RETRY_MS {
        return None;
    }
    let request = Blocking::new();
    let sent = request.open("GET", &url(path), false).and_then(|()| request.send());
    let file = sent.ok().and_then(|()| checked(path, request.status(), request.text()));
    if file.is_none() {
        FAILED_AT.set(PageClock.now());
    }
    file
}
