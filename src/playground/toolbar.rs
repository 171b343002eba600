//! The bar above the Playground: what is open, and what can be done with it.

use leptos::ev;
use leptos::prelude::*;
use reflexion_core::{recipe, text};
use web_sys::File;

use super::export::export_draft;
use super::gallery::gallery;
use super::handle::Playground;
use super::runner::Runner;
use super::sending::{Sending, share_button};
use crate::browser::examples::OPENING;
use crate::later::{Frame, later};
use crate::stage::Origin;
use crate::widgets::{Icon, Pane, button, import_button, menu};
use crate::{code, focus, t};

pub fn toolbar(playground: Playground, import: Callback<Vec<File>>) -> AnyView {
    let (editor, runner) = (playground.editor, playground.runner());
    let by_hand = Memo::new(move |_| runner.runs_by_hand());
    view! {
        <div class="toolbar" class:of-example=move || editor.example.read().is_some()>
            {heading(playground)}
            <div class="actions">
                {recipe_button(playground)}
                <div class="openers">{examples_button(playground)} {menus(playground, import)}</div>
                {move || run_button(runner, by_hand)}
                {share_button(playground.sending, Sending::Recipe)}
            </div>
        </div>
    }
    .into_any()
}

/// The opening example stands under the page's headline, and any other recipe under its title.
fn heading(Playground { editor, .. }: Playground) -> AnyView {
    let is_opening = Memo::new(move |_| {
        editor.example.read().as_deref() == Some(OPENING) && editor.draft_id.read().is_none()
    });
    let words = Memo::new(move |_| {
        if is_opening.get() {
            return (t("opening.headline"), t("opening.summary"));
        }
        let open = editor.recipe.read();
        (recipe::title(&open.title, &open.prompt), text::excerpt(&open.description, 300))
    });
    view! {
        <hgroup class:of-recipe=move || !is_opening.get()>
            <h2>{move || words.get().0}</h2>
            <p>{move || words.get().1}</p>
        </hgroup>
    }
    .into_any()
}

/// A narrow screen shows the recipe in the stage's place, and a wide one beside it.
fn recipe_button(playground: Playground) -> AnyView {
    let Playground { pane, recipe_open, .. } = playground;
    let measure = || {
        let query = window().match_media("(max-width: 820px)").ok().flatten();
        query.is_some_and(|query| query.matches())
    };
    let is_narrow = RwSignal::new(measure());
    let resized = window_event_listener(ev::resize, move |_| is_narrow.set(measure()));
    on_cleanup(move || resized.remove());

    let is_shown = move || recipe_open.get() && (!is_narrow.get() || pane.get() == Pane::Recipe);
    let press = move |_| match (untrack(is_shown), is_narrow.get_untracked()) {
        (is_shown, false) => playground.keep_recipe_open(!is_shown),
        (true, true) => pane.set(Pane::Run),
        (false, true) => playground.arrive_at(Pane::Recipe),
    };
    view! {
        <button type="button" class="unfolds" aria-expanded=move || is_shown().to_string() on:click=press>
            {Icon::Pencil.view()}
            <span>{t("pane.recipe")}</span>
        </button>
    }
    .into_any()
}

fn examples_button(playground: Playground) -> AnyView {
    let is_open = RwSignal::new(false);
    let frame = Frame::dialog(move || is_open.set(false));
    let dialog = move || later!(gallery(playground: Playground, is_open: RwSignal<bool>), frame);
    let open = button("", Some(Icon::Cards), t("examples.title"), move || is_open.set(true));
    (open, move || is_open.get().then(dialog)).into_any()
}

fn menus(playground: Playground, import: Callback<Vec<File>>) -> AnyView {
    let export = move || {
        focus::commit_field();
        export_draft(playground.editor.draft(), playground.notices);
    };
    let subject = move || code::Subject { document: playground.editor.document.get(), model: None };
    let (get_code, code) = code::opener("entry", Box::new(subject));
    let files = view! {
        {import_button("entry", t("action.import"), import)}
        {button("entry", None, t("setup.paste"), move || import.run(vec![crate::browser::files::pasted("")]))}
        {button("entry", None, t("action.export-recipe"), export)}
        {get_code}
    };
    view! {
        {button("quiet", None, t("action.new-short"), move || playground.open_blank())}
        {menu(t("action.file"), || {}, files.into_any())}
        {code}
    }
    .into_any()
}

fn run_button(runner: Runner, by_hand: Memo<bool>) -> AnyView {
    let session = runner.player.session;
    if session.running.get() {
        return button("stop", Some(Icon::Stop), t("action.stop"), move || session.stop());
    }
    if by_hand.get() {
        let label = t("exercise.run-by-hand");
        return button("primary", Some(Icon::Pencil), label, move || runner.run_by_hand());
    }
    let is_recording =
        matches!(session.origin.get(), Origin::Recording(_)) && session.header.read().is_some();
    let (class, label) =
        if is_recording { ("", t("action.run-yourself")) } else { ("primary", t("action.run")) };
    button(class, Some(Icon::Play), label, move || runner.run())
}
