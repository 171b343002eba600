//! The case on show: its variables, and the way to the others.

use leptos::prelude::*;
use reflexion_core::recipe::{Place, edits};
use reflexion_core::text::Message;
use reflexion_workbench::editing::Codec;

use super::editor::Editor;
use super::fields::Field;
use crate::t;
use crate::widgets::{Icon, Look, icon_button, list};

pub fn cases(editor: Editor) -> AnyView {
    let count = Memo::new(move |_| editor.recipe.read().cases.len());
    // Each variable that the case needs or has, and whether anything uses it.
    let variables = Memo::new(move |_| {
        let (recipe, case) = (editor.recipe.read(), editor.case.get());
        let used = recipe.variables(case).into_iter().map(|(_, name)| (case, name, true));
        let given = recipe.cases.get(case).into_iter().flat_map(|own| own.vars.keys());
        let mut all: Vec<(usize, String, bool)> = Vec::new();
        for variable in used.chain(given.map(|name| (case, name.clone(), false))) {
            if all.iter().all(|(_, name, _)| *name != variable.1) {
                all.push(variable);
            }
        }
        all.retain(|(_, name, _)| !recipe.conceals(name));
        all
    });
    let has_cases = Memo::new(move |_| count.get() > 1 || !variables.read().is_empty());

    let position = move || {
        Message::new("case.position").with("case", editor.case.get() + 1).with("count", count.get())
    };
    let turn = move |by: usize| {
        editor.choose_case((editor.case.get_untracked() + by) % count.get_untracked())
    };
    let add = move || {
        let like = editor.case.get_untracked();
        editor.choose_case(editor.edit(|document| edits::add_case(document, like)));
    };
    let remove = move || {
        editor.remove(
            &Place::at("/cases").index(editor.case.get_untracked()),
            Message::new("case.removed"),
        )
    };
    let several = Memo::new(move |_| count.get() > 1);
    let among_several = move || {
        view! {
            {icon_button(Icon::Left, t("case.previous"), move || turn(count.get_untracked() - 1))}
            {icon_button(Icon::Right, t("case.next"), move || turn(1))}
            {icon_button(Icon::Bin, t("case.remove"), remove)}
        }
    };
    let section = move || {
        view! {
            <div class="section-head">
                <h2>{move || position().to_string()}</h2>
                {move || several.get().then(among_several)}
                {(!editor.is_locked(&Place::at("/cases"))).then(|| icon_button(Icon::Plus, t("case.add"), add))}
            </div>
            {list(move || variables.get(), move |each| variable(editor, each))}
        }
    };
    (move || has_cases.get().then(section)).into_any()
}

fn variable(editor: Editor, (case, name, used): (usize, String, bool)) -> AnyView {
    let place = Place::at("/cases").index(case).key("vars").key(&name);
    // A list stays a list when it is edited, and so a conversation stays turns.
    let is_data = untrack(|| editor.get(&place)).is_some_and(|it| it.is_array() || it.is_object());
    let (codec, look) =
        if is_data { (Codec::Json, Look::Code) } else { (Codec::Verbatim, Look::Plain) };
    let field = Field::new(editor, place.clone()).codec(codec).area("variable", name.clone(), look);
    let label = Message::new("case.remove-unused").with("name", &name).to_string();
    let removable = !used && !editor.is_locked(&place);
    let remove = move || editor.remove(&place, Message::new("case.variable-removed"));
    view! { <div class="beside">{field} {removable.then(|| icon_button(Icon::Bin, label, remove))}</div> }.into_any()
}
