//! The site's JavaScript modules, on demand.

use std::cell::RefCell;
use std::collections::BTreeMap;

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    fn import(url: &str) -> Promise;
}

thread_local! {
    static FAILED_IMPORTS: RefCell<BTreeMap<&'static str, u32>> = RefCell::default();
}

/// The exports of one of the site's JavaScript modules, for the page or a worker.
pub async fn script<T: JsCast>(path: &'static str) -> Option<T> {
    // A browser remembers that an import has failed, so each new try takes a new address.
    let url = match FAILED_IMPORTS.with_borrow(|failed| failed.get(path).copied()) {
        Some(failures) => format!("./{path}?{failures}"),
        None => format!("./{path}"),
    };
    let module = JsFuture::from(import(&url)).await.ok();
    if module.is_none() {
        FAILED_IMPORTS.with_borrow_mut(|failed| *failed.entry(path).or_default() += 1);
    }
    module.map(JsCast::unchecked_into)
}
