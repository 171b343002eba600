//! The site's own files, fetched when they are wanted.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use gloo_net::http::Request;
use js_sys::{JSON, Promise};
use reflexion_core::text::Message;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::WorkerGlobalScope;

#[wasm_bindgen]
extern "C" {
    fn import(url: &str) -> Promise;
}

thread_local! {
    static FAILED_IMPORTS: RefCell<BTreeMap<&'static str, u32>> = RefCell::default();
    /// The files of words that have come, by path.
    static WORDS: RefCell<BTreeMap<String, Rc<str>>> = RefCell::default();
}

/// The id of the build that is running.
pub fn build() -> Option<String> {
    match web_sys::window() {
        Some(page) => {
            page.document()?.query_selector("meta[name=build]").ok()??.get_attribute("content")
        }
        // The page starts a worker with it as the query.
        None => {
            let worker: WorkerGlobalScope = js_sys::global().unchecked_into();
            worker.location().search().strip_prefix('?').map(String::from)
        }
    }
}

/// The file at `path`, beside the page.
pub async fn text(path: &str) -> Result<String, Message> {
    let text = async {
        let response = Request::get(path).send().await.ok().filter(|response| response.ok())?;
        response.text().await.ok()
    };
    text.await.ok_or_else(|| unreachable(path))
}

/// A JSON file of one language's words, which is fetched only once. `None` if the site has no such
/// file, as is the case until it has been translated.
pub async fn words(path: &str) -> Result<Option<Rc<str>>, Message> {
    if let Some(known) = WORDS.with_borrow(|words| words.get(path).cloned()) {
        return Ok(Some(known));
    }
    let answer = async {
        // With the build's id, so that a cache never gives another build's.
        let response = Request::get(&format!("{path}?{}", build()?)).send().await.ok()?;
        let body = response.text().await.ok()?;
        match response.status() {
            404 => Some(None),
            // The sign-in page of a Wi-Fi network comes with this status too.
            200 => JSON::parse(&body).is_ok().then(|| Some(Rc::<str>::from(body))),
            _ => None,
        }
    };
    let file = answer.await.ok_or_else(|| unreachable(path))?;
    if let Some(file) = &file {
        WORDS.with_borrow_mut(|words| words.insert(path.to_owned(), file.clone()));
    }
    Ok(file)
}

fn unreachable(path: &str) -> Message {
    Message::new("examples.unreachable").with("path", path)
}

/// The exports of one of the site's JavaScript modules.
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
