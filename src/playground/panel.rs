//! The recipe's forms, which open beside the stage.

use leptos::prelude::*;
use web_sys::File;

use super::handle::Playground;
use crate::later::later;
use crate::recipe::{self, Editor, forms, history_buttons, obstacles};
use crate::t;
use crate::widgets::toggle;

pub fn panel(playground: Playground, import: Callback<Vec<File>>) -> AnyView {
    let editor = playground.editor;
    view! {
        <section class="recipe" aria-label=t("pane.recipe")>{later!(contents(playground: Playground, import: Callback<Vec<File>>))}</section>
        {move || editor.yaml_open.get().then(|| later!(recipe::yaml_panel(editor: Editor)))}
    }
    .into_any()
}

fn contents(playground: Playground, import: Callback<Vec<File>>) -> AnyView {
    let (editor, yaml_open) = (playground.editor, playground.editor.yaml_open);
    view! {
        <div class="recipe-head">
            <h2>{t("pane.recipe")}</h2>
            {history_buttons(editor)}
            {toggle(t("yaml.title"), move || yaml_open.get(), move || yaml_open.update(|open| *open = !*open))}
        </div>
        {crate::dropped::notes(editor, None, import)}
        {forms(editor, playground.brief_in_view())}
        <div class="recipe-foot">{obstacles(editor)}</div>
    }
    .into_any()
}
