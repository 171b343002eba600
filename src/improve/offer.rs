//! What Compare shows of Improve.

use leptos::prelude::*;
use reflexion_core::improve::Options;

use super::address::Address;
use super::session::Session;
use super::view::recipe_of;
use crate::browser::storage::{bin, improvements};
use crate::browser::workers::improve as engine;
use crate::t;
use crate::widgets::{Icon, button, hint, latest, note};

/// For the experiment `id`, which has failures.
pub fn offer(id: String) -> AnyView {
    let press = move || Address::New(Some(id.clone())).visit();
    let other = || match Session::live() {
        Some(id) => Address::Saved(id).link(t("improving.watch-live")),
        None => Address::Recording.link(t("improving.watch-recording")),
    };
    view! {
        <div class="card improve-offer">
            <div><strong>{t("improving.offer")}</strong>{hint(t("improving.offer-hint"))}</div>
            {other}
            {button("primary", Some(Icon::Pencil), t("nav.improve"), press)}
        </div>
    }
    .into_any()
}

/// Keeps the scores of the experiment `id` and of its versions from passing for a sealed one.
pub fn caveat(id: String) -> AnyView {
    let found = latest(LocalResource::new(move || improved(id.clone())));
    let draw = |id: String| {
        let is_binned = bin::holds(bin::Kind::Improve, &id);
        let link = (!is_binned).then(|| Address::Saved(id).link(t("improving.see-sealed")));
        view! { <div class="improve-remark">{note("warn", t("improving.caveat"))}{link}</div> }
    };
    (move || found.get().flatten().map(draw)).into_any()
}

/// The newest Improve that has worked on its cases. It is known by its seals, which go by the inputs
/// alone, so it is still found once the prompt, a label or the title has changed.
async fn improved(experiment: String) -> Option<String> {
    let mut ended = improvements::all().await.ok()?;
    ended.retain(|it| it.result.is_some());
    ended.first()?;
    let recipe = recipe_of(&experiment).await.ok()?;
    let seals = engine::outlook(&recipe, Options::default()).await.ok()?.seals;
    let shares_cases = |opened: &[String]| opened.iter().any(|seal| seals.contains(seal));
    ended.into_iter().find(|it| shares_cases(&it.opened)).map(|it| it.id)
}
