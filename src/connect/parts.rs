//! What both sides of the dialog are made of.

use leptos::prelude::*;
use reflexion_core::connection::{Diagnosis, DiagnosisKind, Preset};
use reflexion_core::recipe::Named;
use reflexion_core::text::Message;

use super::form::{Form, Status};
use super::state::Connector;
use crate::t;
use crate::widgets::{button, fold, hint, labelled, note};

pub fn more_settings(form: Form) -> AnyView {
    let typed = Box::new(move |text| form.silence.set(text));
    let silence = input(t("connect.silence"), "text", form.silence, typed);
    let (shown, folded) =
        if form.needs_name() { (Some(name(form)), None) } else { (None, Some(name(form))) };
    (shown, fold(t("connect.more"), false.into(), (silence, folded).into_any())).into_any()
}

fn name(form: Form) -> AnyView {
    let field =
        input(t("connections.name"), "text", form.name, Box::new(move |it| form.name.set(it)));
    (field, hint(t("connections.name-hint"))).into_any()
}

pub fn disconnect(connector: Connector) -> Option<AnyView> {
    let is_one = untrack(|| connector.connections())?.others.is_empty();
    let label = if is_one { t("connect.forget") } else { t("connections.forget-all") };
    Some(button("quiet", None, label, move || connector.disconnect()))
}

pub fn input(
    label: String,
    kind: &'static str,
    value: RwSignal<String>,
    typed: Box<dyn Fn(String)>,
) -> AnyView {
    labelled("", label, |id| {
        view! {
            <input
                id=id
                type=kind
                autocomplete="off"
                autocapitalize="none"
                spellcheck="false"
                prop:value=value
                on:input=move |event| typed(event_target_value(&event))
            />
        }
        .into_any()
    })
}

pub fn status(form: Form) -> Option<AnyView> {
    Some(match form.status.get() {
        Status::Idle => return None,
        Status::Asking if form.preset.get() == Preset::InPage => {
            note("quiet", t("weights.testing"))
        }
        Status::Asking => note("quiet", t("connect.asking")),
        Status::SigningIn => note("quiet", t("sign-in.finishing")),
        Status::SignedIn => note("good", t("sign-in.done")),
        Status::Mistake(mistake) => note("bad", mistake.to_string()),
        Status::Tested(Diagnosis { kind, summary, fix, suggested_url }) => {
            // The same server at its right path, chosen by the person: here the key does go along.
            let adopt = suggested_url.map(|url| {
                button(
                    "",
                    None,
                    Message::new("connect.use-url").with("url", &url).to_string(),
                    move || {
                        form.url.set(url.clone());
                        form.ask(true);
                    },
                )
            });
            view! {
                <div data-diagnosis=kind.name()>
                    {note(if kind == DiagnosisKind::Connected { "good" } else { "bad" }, summary.to_string())}
                    {fix.map(|fix| view! { <p class="fix">{fix.to_string()}</p> })}
                    {adopt}
                </div>
            }
            .into_any()
        }
    })
}
