//! The Playground's left half: its menus, the recipe's forms, and Run.

use leptos::prelude::*;
use web_sys::File;

use super::export::export_draft;
use super::handle::Playground;
use super::runner::Runner;
use super::sending::{Sending, share_button};
use crate::recipe::{bundled_menu, entry, forms, history_buttons, obstacles};
use crate::router::{Route, router};
use crate::stage::Origin;
use crate::widgets::{Icon, button, import_button, menu, toggle};
use crate::{focus, t};

pub fn panel(playground: Playground, import: Callback<Vec<File>>) -> AnyView {
    let (editor, runner) = (playground.editor, playground.runner());
    let (yaml_open, by_hand) = (editor.yaml_open, Memo::new(move |_| runner.runs_by_hand()));

    view! {
        <section class="recipe" aria-label=t("pane.recipe")>
            <div class="recipe-head">
                {menus(playground, import)}
                {history_buttons(editor)}
                {toggle(t("yaml.title"), move || yaml_open.get(), move || yaml_open.update(|open| *open = !*open))}
            </div>
            {forms(editor, playground.brief_in_view())}
            <div class="recipe-foot">{obstacles(editor)} {move || run_button(runner, by_hand)} {share_button(playground.sending, Sending::Recipe)}</div>
        </section>
    }
    .into_any()
}

fn menus(playground: Playground, import: Callback<Vec<File>>) -> AnyView {
    let export = move || {
        focus::commit_field();
        export_draft(playground.editor.draft(), playground.notices);
    };
    let files = view! {
        {import_button("entry", t("action.import"), import)}
        {button("entry", None, t("action.export-recipe"), export)}
    };
    let open = Callback::new(move |id| playground.open_example(id));
    let router = router();
    let paper =
        entry(t("paper.title"), t("paper.blurb"), Box::new(move || router.go_to(Route::Paper)));
    view! {
        {bundled_menu(t("examples.title"), "examples", paper, open)}
        {button("quiet", None, t("action.new-short"), move || playground.open_blank())}
        {menu(t("action.file"), || {}, files.into_any())}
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
