//! The dialog that shares a recipe or a run, or hands a run in.

use leptos::prelude::*;
use reflexion_browser::is_embedded;
use reflexion_core::recipe::exercise::Exercise;
use reflexion_core::recipe::{Place, Problem, Recipe, edits};
use reflexion_core::record::Record;
use reflexion_core::text::Message;
use reflexion_workbench::share::{HandIn, Parcel, Standing};

use super::outlet::outlet;
use crate::browser::page;
use crate::browser::storage::hand_ins;
use crate::browser::storage::settings::Scope;
use crate::later::{Frame, later};
use crate::playground::{Playground, Sending, standing_note};
use crate::recipe::Editor;
use crate::router::{Route, router};
use crate::stage::Origin;
use crate::t;
use crate::widgets::{button, hint, labelled, modal, note, toggle};

const NAME: &str = "hand-in.name";

/// Mounted once, above every view.
pub fn overlay(playground: Playground) -> AnyView {
    let is_open = Memo::new(move |_| playground.sending.read().is_some());
    let frame = Frame::dialog(move || playground.sending.set(None));
    (move || is_open.get().then(|| later!(dialog(playground: Playground), frame))).into_any()
}

fn dialog(playground: Playground) -> AnyView {
    let Playground { editor, session, sending, .. } = playground;
    let close = move || sending.set(None);
    // A teacher shares their own recipe, never the attendee's run that stands beside it.
    let run = session.record.get().filter(|_| session.origin.get() != Origin::HandIn);
    if let (Some(Sending::HandIn), Some(run)) = (sending.get_untracked(), &run) {
        return modal("share", t("hand-in.title"), close, hand_in(run.clone()));
    }
    let tab = move |label, own| {
        toggle(label, move || sending.get() == Some(own), move || sending.set(Some(own)))
    };
    // The class table takes no run without a name.
    let is_solution = playground.is_solution();
    let tabs = run.is_some().then(|| {
        let second = if is_solution { t("hand-in.title") } else { t("share.run") };
        view! { <div class="segmented">{tab(t("pane.recipe"), Sending::Recipe)} {tab(second, Sending::Run)}</div> }
    });
    let is_run = Memo::new(move |_| sending.get() == Some(Sending::Run));
    let content = move || match run.clone().filter(|_| is_run.get()) {
        Some(run) if is_solution => hand_in(run),
        Some(run) => of_run(run),
        None => untrack(|| of_recipe(editor, sending)),
    };
    let body = view! { <div class="dialog-body">{tabs} {content}</div> };
    modal("share", t("action.share"), close, body.into_any())
}

fn title(recipe: &Recipe) -> String {
    reflexion_core::recipe::title(&recipe.title, &recipe.prompt)
}

fn not_secret(recipe: &Recipe) -> Option<AnyView> {
    let mut checks = recipe.checks.iter().chain(recipe.cases.iter().flat_map(|case| &case.checks));
    checks.any(|check| check.hidden).then(|| note("warn", t("share.not-secret")))
}

fn of_run(run: Record) -> AnyView {
    let (title, warning) = (title(&run.header.recipe), not_secret(&run.header.recipe));
    (hint(t("share.run-hint")), warning, outlet(&Parcel::Run(Box::new(run)), title)).into_any()
}

fn of_recipe(editor: Editor, sending: RwSignal<Option<Sending>>) -> AnyView {
    let mut document = editor.document.get();
    // The forms no longer show these, and they may be private.
    if !editor.recipe.read().uses_own_documents() {
        edits::set(&mut document, &Place::at("/sources/documents"), None);
    }
    let document = Exercise::hand_out(&document, editor.case.get());
    let mistake =
        |cause| note("bad", Message::new("share.mend").with_message("cause", cause).to_string());
    let problems = [editor.problems.get(), editor.recipe.read().goal_problems()].concat();
    let recipe = match (editor.yaml_error(), problems, Recipe::read(&document)) {
        (Some(cause), ..) => return mistake(cause),
        (_, problems, _) if !problems.is_empty() => return mistake(Problem::listed(&problems)),
        (.., Err(problems)) => return mistake(Problem::listed(&problems)),
        (.., Ok(recipe)) => recipe,
    };
    let is_author = recipe.exercise.is_some() && editor.recipe.read().handout().is_none();
    let router = router();
    let way = move |label, route| {
        button("link", None, label, move || {
            sending.set(None);
            router.go_to(route);
        })
    };
    let ways =
        || (way(t("class.open"), Route::Class), way(t("teacher.with-exercise"), Route::Room));
    view! {
        {hint(if recipe.exercise.is_some() { t("share.exercise-hint") } else { t("share.recipe-hint") })}
        {not_secret(&recipe)}
        {outlet(&Parcel::Recipe(document), title(&recipe))}
        {(is_author && !is_embedded()).then(ways)}
    }
    .into_any()
}

fn hand_in(run: Record) -> AnyView {
    let recipe = &run.header.recipe;
    let broken = recipe.broken_locks();
    if !broken.is_empty() {
        let refusal =
            Message::new("hand-in.broken").with_message("cause", Problem::listed(&broken));
        return view! { <div class="dialog-body">{note("bad", refusal.to_string())}</div> }
            .into_any();
    }
    let (standing, title) = (Standing::of_own(&run), title(recipe));
    let (name, made) =
        (RwSignal::new(Scope::Device.get(NAME).unwrap_or_default()), RwSignal::new(None));
    let make = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        let name = name.get_untracked();
        Scope::Device.set(NAME, Some(&name));
        made.set(Some(HandIn::new(&name, hand_ins::sender(), page::timestamp(), run.clone())));
    };
    let typed = move |event| {
        name.set(event_target_value(&event));
        made.set(None);
    };
    let field = labelled("copyable", t("hand-in.name"), |id| {
        view! {
            <input id=id type="text" autocomplete="name" autofocus prop:value=name.get_untracked() on:input=typed />
            <button type="submit" class:primary=move || !matches!(*made.read(), Some(Ok(_)))>{t("hand-in.make")}</button>
        }
        .into_any()
    });
    let result = move || {
        Some(match made.get()? {
            Ok(hand_in) => {
                let ways = outlet(&Parcel::HandIn(Box::new(hand_in)), title.clone());
                (note("quiet", t("hand-in.send")), ways).into_any()
            }
            Err(cause) => note("bad", cause.to_string()),
        })
    };
    view! {
        <div class="dialog-body">
            {standing_note(standing)}
            {hint(t("hand-in.hint"))}
            {is_embedded().then(|| hint(t("hand-in.by-name")))}
            <form on:submit=make>{field}</form>
            <div class="handed" aria-live="polite">{result}</div>
        </div>
    }
    .into_any()
}
