//! Small facts about the page: its window, its date, its dice and its address.

use js_sys::{Date, Math};
use wasm_bindgen::prelude::*;

pub fn window() -> web_sys::Window {
    web_sys::window().expect("the page has a window")
}

/// The time, as ISO 8601.
pub fn timestamp() -> String {
    Date::new_0().to_iso_string().into()
}

/// Unique enough for one person's library, and in order of creation.
pub fn new_id() -> String {
    format!("{:011x}-{:010x}", Date::now() as u64, (Math::random() * 2f64.powi(40)) as u64)
}

/// What a JavaScript exception says.
pub fn describe(error: &JsValue) -> String {
    match error.dyn_ref::<js_sys::Error>() {
        Some(error) => error.message().into(),
        None => error.as_string().unwrap_or_default(),
    }
}

/// The address from its `#` on.
pub fn hash() -> String {
    window().location().hash().unwrap_or_default()
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = Locale)]
    type Tag;
    #[wasm_bindgen(constructor, catch, js_namespace = Intl, js_class = Locale)]
    fn new(language: &str) -> Result<Tag, JsValue>;
    #[wasm_bindgen(method, js_class = Locale)]
    fn maximize(this: &Tag) -> Tag;
    #[wasm_bindgen(method, getter, js_class = Locale)]
    fn region(this: &Tag) -> Option<String>;
}

/// The likeliest one for the browser's language, in lower case: `kr` for `ko`.
pub fn country() -> Option<String> {
    let tag = Tag::new(&window().navigator().language()?).ok()?;
    Some(tag.maximize().region()?.to_ascii_lowercase())
}
