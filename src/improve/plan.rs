//! Before the start: how the cases are split, the most calls, and how small a gain could show.

use std::sync::Arc;

use leptos::prelude::*;
use reflexion_core::improve::{self, Options, Outlook};
use reflexion_core::recipe::{Recipe, json};
use reflexion_core::text::{self, Message};
use serde_json::{Value, json};

use super::address::Address;
use super::prompt;
use super::session::Session;
use super::split::split;
use crate::browser::workers::improve as engine;
use crate::router::Route;
use crate::widgets::*;
use crate::{t, t_count};

/// `from` is the experiment that `document` is the recipe of.
pub(super) fn plan(session: Session, document: Arc<Value>, from: Option<String>) -> AnyView {
    let recipe = Arc::new(Recipe::read_leniently(&document).0);
    let (document, cap) = (StoredValue::new(document), RwSignal::new(String::new()));
    let answer = latest(LocalResource::new(move || {
        let (document, options) = (document.get_value(), options(&cap.read()));
        async move { engine::outlook(&document, options?).await }
    }));
    // The last one stays in view while the cap holds a mistake.
    let outlook = Memo::new(move |old: Option<&Option<Outlook>>| {
        answer.get().and_then(Result::ok).or_else(|| old?.clone())
    });
    let refusal = Memo::new(move |_| answer.get()?.err());
    let is_possible = Memo::new(move |_| outlook.read().is_some());

    let start = Callback::new(move |()| {
        if let Ok(options) = options(&cap.read_untracked()) {
            session.start(document.get_value(), options, from.clone());
        }
    });
    let is_keyless = move || session.connector.connection.read().is_none();
    let actions = move || {
        let class = if is_keyless() { "" } else { "primary" };
        let begin = button(class, Some(Icon::Play), t("improving.start"), move || start.run(()));
        let watch = || Address::Recording.visit();
        let watch = button("primary", None, t("improving.watch-recording"), watch);
        view! {
            {is_keyless().then_some(watch)}
            {is_possible.get().then(|| view! { <fieldset disabled=move || refusal.read().is_some()>{begin}</fieldset> })}
        }
    };
    let models = models(session, &recipe);
    let terms = move || is_possible.get().then(|| terms(outlook, cap, models));
    view! {
        <div class="improve-body before">
            <div class="improve-main">
                <div class="improve-head">
                    <div><h2>{t("improving.plan.title")}</h2>{hint(recipe.title.clone())}</div>
                    <a class="improve-link" href=Route::Compare.hash()>{t("action.back-to-compare")}</a>
                </div>
                <p class="improve-lead">{t("improving.plan.lead")}</p>
                {move || outlook.get().map(|it| split(Arc::new(it.split), None))}
                {terms}
                <div role="alert">{move || refusal.get().map(|cause| note("warn", cause.to_string()))}</div>
                <div class="actions">{actions}</div>
            </div>
            <div class="improve-side">{prompt::as_it_is(&recipe)}</div>
        </div>
    }
    .into_any()
}

fn options(cap: &str) -> Result<Options, Message> {
    match cap.trim() {
        "" => Ok(Options::default()),
        typed => {
            let whole = json::number(typed).filter(|it| it.fract() == 0.0 && *it >= 1.0);
            let whole = whole.ok_or_else(|| Message::new("improving.plan.not-a-cap"))?;
            Options::read(&json!({ "maxCalls": whole as u64 }))
        }
    }
}

/// Those that it would call, as far as they are known.
fn models(session: Session, recipe: &Recipe) -> Memo<Vec<String>> {
    let wanted = improve::models(recipe);
    Memo::new(move |_| {
        let default = session.connector.connection.get().map(|it| it.model).unwrap_or_default();
        let name = |it: &_| Some(ToString::to_string(it)).filter(|name: &String| !name.is_empty());
        let names = wanted.iter().map(|it| name(it).unwrap_or_else(|| default.clone()));
        let mut names: Vec<_> = names.filter(|name| !name.is_empty()).collect();
        names.dedup();
        names
    })
}

fn terms(
    outlook: Memo<Option<Outlook>>,
    cap: RwSignal<String>,
    models: Memo<Vec<String>>,
) -> AnyView {
    let said = move |word: fn(&Outlook) -> String| move || outlook.read().as_ref().map(word);
    let calls = said(|it| t_count("improving.plan.calls", it.max_calls as usize));
    let set_aside = said(|it| t_count("improving.plan.set-aside", it.sealed_calls as usize));
    let gain = said(|it| match it.smallest_gain {
        Some(count) => {
            let cases = it.seals.len();
            Message::new("improving.plan.gain").with("gain", count).with("cases", cases).to_string()
        }
        None => t("improving.plan.no-gain"),
    });
    let on_models = move || {
        let models = Some(models.get()).filter(|models| !models.is_empty())?;
        let said = Message::new("improving.plan.models").with_arg("models", text::all_of(&models));
        Some(hint(said.to_string()))
    };
    let notes = move || {
        let Outlook { notes, seen_before, .. } = outlook.get().unwrap_or_default();
        let seen = (seen_before > 0).then(|| t_count("improving.plan.seen", seen_before));
        seen.into_iter().chain(notes.iter().map(Message::to_string)).collect()
    };
    let field = |id: String| {
        view! {
            <input
                id=id
                type="text"
                inputmode="numeric"
                autocomplete="off"
                placeholder=said(|it| it.max_calls.to_string())
                on:input=move |event| cap.set(event_target_value(&event))
            />
        }
        .into_any()
    };
    view! {
        <div class="improve-terms">
            <div class="card">
                <strong>{calls}</strong>
                <p class="hint">{set_aside}</p>
                {on_models}
                {labelled("row number", t("setup.max-calls"), field)}
            </div>
            <div class="card"><strong>{gain}</strong>{hint(t("improving.plan.gain-hint"))}</div>
        </div>
        <div class="remarks">{list(notes, |text| note("warn", text))}</div>
    }
    .into_any()
}
