//! The modules that [`later!`] can name, each with the words and the styles that come beside it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared, join, join3};
use js_sys::{Promise, Reflect};
use leptos::prelude::*;
use reflexion_browser::{catalogue, install_english, site, within};
use reflexion_core::text::Locale;
use wasm_bindgen_futures::JsFuture;

use super::later;

/// English stands in for the room's words if their translation takes longer.
const PATIENCE_MS: u32 = 4000;

/// Nothing, if it did not come.
pub type Coming = Shared<LocalBoxFuture<'static, Option<()>>>;

thread_local! {
    static COMING: RefCell<BTreeMap<&'static str, Coming>> = RefCell::default();
}

/// All that the opening screen does without, but for the two below.
pub fn later() -> Coming {
    once("later", || {
        let words = async {
            let install: fn() = later!(@split later, fn(), later_words).await.ok()?;
            install();
            Some(())
        };
        whole("later.css", words.boxed_local())
    })
}

/// The teacher's side of a room, which uses the rest of the page.
pub fn room() -> Coming {
    once("room", || {
        let code = later!(@split room, (), ());
        async { join(later(), code).map(|(rest, code)| rest.and(code.ok())).await }.boxed_local()
    })
}

/// An attendee's side of a room, which does not.
pub fn phone() -> Coming {
    once("phone", || {
        let words = async {
            let install: fn() = later!(@split phone, fn(), room_words).await.ok()?;
            install();
            Some(())
        };
        whole("phone.css", words.boxed_local())
    })
}

fn later_words() {
    install_english!("../../public/locales/en", later);
    room_words();
}

fn room_words() {
    thread_local!(static IS_DONE: Cell<bool> = const { Cell::new(false) });
    if !IS_DONE.replace(true) {
        install_english!("../../public/locales/en", room);
    }
}

/// Starts `fetch`, unless it is under way or has worked.
fn once(name: &'static str, fetch: fn() -> LocalBoxFuture<'static, Option<()>>) -> Coming {
    COMING.with_borrow_mut(|coming| {
        coming.retain(|_, part| part.peek() != Some(&None));
        coming.entry(name).or_insert_with(|| fetch().shared()).clone()
    })
}

fn whole(
    sheet: &'static str,
    english: LocalBoxFuture<'static, Option<()>>,
) -> LocalBoxFuture<'static, Option<()>> {
    install_english!("", expect room);
    let translated = within(PATIENCE_MS, catalogue::load(Locale::spoken()));
    join3(english, add_styles(sheet), translated).map(|(a, b, _)| a.and(b)).boxed_local()
}

async fn add_styles(sheet: &str) -> Option<()> {
    let link = document().create_element("link").ok()?;
    link.set_attribute("rel", "stylesheet").ok()?;
    link.set_attribute("href", &format!("{sheet}?{}", site::build()?)).ok()?;
    let loaded = Promise::new(&mut |resolve, reject| {
        _ = Reflect::set(&link, &"onload".into(), &resolve);
        _ = Reflect::set(&link, &"onerror".into(), &reject);
    });
    document().head()?.append_child(&link).ok()?;
    JsFuture::from(loaded).await.inspect_err(|_| link.remove()).ok().map(drop)
}
