//! Which language the person wants the interface in.

use reflexion_browser::{catalogue, within};
use reflexion_core::text::Locale;
use wasm_bindgen::JsValue;

use super::page::window;
use super::storage::settings::Scope;

const CHOSEN: &str = "language";
/// The page opens in English if its language takes longer, and changes once that has come.
const PATIENCE_MS: u32 = 4000;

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

/// Speaks the wanted language from the first view on, if its catalogue comes soon.
pub async fn prepare() {
    let locale = wanted();
    if within(PATIENCE_MS, catalogue::load(locale)).await == Some(true) {
        speak(locale);
    }
}
