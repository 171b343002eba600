//! The modules that [`later!`] can name, each with the words and the styles that come beside it.

use std::cell::RefCell;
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

/// All that the opening screen does without, but for a room.
pub fn later() -> Coming {
    once("later", || {
        let rest = with_words_and("later.css", later!(@split later, fn(), later_words));
        join(rest, stage()).map(|(rest, stage)| rest.and(stage)).boxed_local()
    })
}

/// The parts of the stage that few runs need. A phone fetches them without the rest.
pub fn stage() -> Coming {
    once("stage", || later!(@split stage, (), ()).map(Result::ok).boxed_local())
}

/// The teacher's side of a room, which uses the rest of the page.
pub fn room() -> Coming {
    once("room", || {
        let both = join(later(), later!(@split room, (), ()));
        both.map(|(rest, code)| rest.and(code.ok())).boxed_local()
    })
}

/// An attendee's side of a room, which does not.
pub fn phone() -> Coming {
    once("phone", || {
        with_words_and("phone.css", later!(@split phone, fn(), room_words)).boxed_local()
    })
}

fn later_words() {
    install_english!("../../public/locales/en", later);
    room_words();
}

fn room_words() {
    install_english!("../../public/locales/en", room);
}

/// Starts `fetch`, unless it is under way or has worked.
fn once(name: &'static str, fetch: fn() -> LocalBoxFuture<'static, Option<()>>) -> Coming {
    let known = COMING.with_borrow(|coming| coming.get(name).cloned());
    let part = known.filter(|part| part.peek() != Some(&None)).unwrap_or_else(|| fetch().shared());
    COMING.with_borrow_mut(|coming| coming.insert(name, part.clone()));
    part
}

/// Waits for a module, which gives what installs its English, and for its `sheet` of styles.
async fn with_words_and<E>(
    sheet: &'static str,
    module: impl Future<Output = Result<fn(), E>>,
) -> Option<()> {
    install_english!("", expect room);
    let translated = within(PATIENCE_MS, catalogue::load(Locale::spoken()));
    let (install, styled, _) = join3(module, add_styles(sheet), translated).await;
    install.ok()?();
    styled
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
