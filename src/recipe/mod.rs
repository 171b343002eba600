//! The recipe's forms.

mod agents;
mod cases;
mod checks;
mod code;
mod exercise;
mod fields;
mod handout;
mod history;
mod language;
mod rubric;
mod schema;
mod settings;
mod sources;
mod try_check;
mod yaml;

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::recipe::Place;

use super::library::import_button;
use super::state::{App, Editor, Origin, Sending, app};
use super::widgets::{Icon, Look, button, hint, menu, note, toggle};
use super::{t, t_count};
use crate::browser::examples::{self, Entry};

pub use checks::checks;
pub use fields::{Field, has_mistake, mistakes, options};
pub use handout::open_fields;
pub use history::history_buttons;
pub use settings::settings;
pub use yaml::yaml_panel;

pub fn panel() -> AnyView {
    let app = app();
    let editor = app.editor;
    // An edit in a form would overwrite YAML that is still being mended.
    let locked = move || editor.yaml_error().is_some();
    let by_hand = Memo::new(move |_| app.runs_by_hand());

    view! {
        <section class="recipe" aria-label=t("pane.recipe")>
            <div class="recipe-head">
                {examples_menu(app)}
                {history_buttons(editor)}
                {toggle(t("yaml.title"), move || editor.yaml_open.get(), move || editor.yaml_open.update(|open| *open = !*open))}
            </div>
            <div class="recipe-forms">
                {move || locked().then(|| note("warn", t("yaml.locked")))}
                <fieldset disabled=locked>{exercise::under_locks(editor, forms)}</fieldset>
            </div>
            <div class="recipe-foot">{obstacles(editor)} {move || run_button(app, by_hand)} {super::share::opener(app, Sending::Recipe)}</div>
        </section>
    }
    .into_any()
}

fn forms() -> AnyView {
    (heading(app().editor), task(), cases::cases(), checks(), settings(), exercise::section())
        .into_any()
}

fn heading(editor: Editor) -> AnyView {
    let description =
        move || Some(editor.recipe.read().description.clone()).filter(|text| !text.is_empty());
    view! {
        {Field::at("/title").placeholder(t("library.untitled")).area("title bare", t("form.title"), Look::Plain)}
        {move || description().map(hint)}
    }
    .into_any()
}

fn task() -> AnyView {
    let field = Field::at("/prompt").placeholder(t("form.prompt-example"));
    field.area("prompt", t("form.prompt"), Look::Template)
}

/// A menu of the recipes in `folder`, which are fetched when it opens, after whatever is `first`.
pub fn bundled_menu(
    label: String,
    folder: &'static str,
    first: AnyView,
    open: fn(App, String),
) -> AnyView {
    let (app, entries) = (app(), RwSignal::new(Vec::<Entry>::new()));
    let load = move || {
        spawn_local(async move {
            match examples::index(folder).await {
                Ok(index) => {
                    _ = entries.try_maybe_update(|old| {
                        (std::mem::replace(old, index.clone()) != index, ())
                    })
                }
                Err(cause) => app.notices.error(cause),
            }
        });
    };
    let entry = move |Entry { id, title, blurb }| {
        entry(title, blurb, Box::new(move || open(app, id.clone())))
    };
    menu(
        label,
        load,
        (first, move || entries.get().into_iter().map(entry).collect_view()).into_any(),
    )
}

pub fn entry(title: String, blurb: String, press: Box<dyn Fn()>) -> AnyView {
    view! {
        <button type="button" class="entry" on:click=move |_| press()>
            <strong>{title}</strong>
            <span class="hint">{blurb}</span>
        </button>
    }
    .into_any()
}

fn examples_menu(app: App) -> AnyView {
    let export = move || {
        super::focus::commit_field();
        app.export_draft(app.editor.draft());
    };
    let files = view! {
        {import_button("entry", t("action.import"))}
        {button("entry", None, t("action.export-recipe"), export)}
    };
    view! {
        {bundled_menu(t("examples.title"), "examples", ().into_any(), App::open_example)}
        {button("quiet", None, t("action.new-short"), move || app.open_blank())}
        {menu(t("action.file"), || {}, files.into_any())}
    }
    .into_any()
}

/// Why Run did not start. It covers mistakes in folded sections, in other cases and in YAML-only keys.
pub fn obstacles(editor: Editor) -> AnyView {
    const SHOWN: usize = 2;
    let list = move || {
        let problems = editor.problems.get();
        let first = problems.iter().take(SHOWN).map(|problem| match problem.place.parent() {
            Some(parent) if parent == Place::root() && fields::is_unfilled(problem) => {
                problem.message.to_string()
            }
            _ => problem.to_string(),
        });
        let lines: Vec<_> =
            [t_count("form.obstacles", problems.len())].into_iter().chain(first).collect();
        (editor.insisted.get() && !problems.is_empty()).then(|| note("bad", lines.join("\n")))
    };
    view! { <div role="alert">{list}</div> }.into_any()
}

fn run_button(app: App, by_hand: Memo<bool>) -> AnyView {
    if app.session.running.get() {
        return button("stop", Some(Icon::Stop), t("action.stop"), move || app.session.stop());
    }
    if by_hand.get() {
        let label = t("exercise.run-by-hand");
        return button("primary", Some(Icon::Pencil), label, move || app.run_by_hand());
    }
    let is_recording = matches!(app.session.origin.get(), Origin::Recording(_))
        && app.session.header.read().is_some();
    let (class, label) =
        if is_recording { ("", t("action.run-yourself")) } else { ("primary", t("action.run")) };
    button(class, Some(Icon::Play), label, move || app.run())
}
