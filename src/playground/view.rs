//! The Playground as a whole, and what it says above the stage.

use leptos::prelude::*;
use reflexion_core::text::Message;
use web_sys::File;

use super::ending::ending;
use super::exercise;
use super::handle::Playground;
use super::panel::panel;
use super::toolbar::toolbar;
use crate::later::later;
use crate::router::{Route, Router, router};
use crate::stage::{self, Origin, Player, Stage};
use crate::t;
use crate::widgets::{Icon, Pane, button, note};

/// `import` takes the files that are chosen in its menu.
pub fn view(playground: Playground, import: Callback<Vec<File>>) -> AnyView {
    let Playground { editor, player, pane, recipe_open, loading, presenting, .. } = playground;
    let is_open = Memo::new(move |_| recipe_open.get());

    view! {
        <main
            class="playground theatre"
            aria-busy=move || loading.get().then_some("true")
            inert=loading
            class:with-recipe=is_open
            class:with-yaml=move || is_open.get() && editor.yaml_open.get()
            class:on-recipe=move || pane.get() == Pane::Recipe
        >
            {toolbar(playground, import)}
            {move || is_open.get().then(|| panel(playground, import))}
            {run(playground)}
            {stage::transport(player, Some(present_button(presenting)))}
        </main>
    }
    .into_any()
}

fn run(playground: Playground) -> AnyView {
    let shown = Stage::new(playground.player, Some(playground.runner().controls()));
    let (router, origin) = (router(), playground.session.origin);
    let above =
        (move || way_back(origin.get(), router), brief(playground), move || mismatch(playground));
    stage::stage(shown, above.into_any(), move || ending(playground))
}

fn present_button(presenting: RwSignal<bool>) -> AnyView {
    button("begin-talk", Some(Icon::Screen), t("transport.present"), move || {
        presenting.set(true);
        // A phone or a frame may not allow it, and then the talk fills the window.
        if document().fullscreen_enabled() {
            _ = document().document_element().map(|page| page.request_fullscreen());
        }
    })
}

fn way_back(origin: Origin, router: Router) -> Option<AnyView> {
    let back = move || router.go_to(Route::Compare);
    matches!(origin, Origin::Experiment { .. })
        .then(|| button("quiet add", Some(Icon::Left), t("action.back-to-compare"), back))
}

/// What stands above the stage in an exercise.
fn brief(playground: Playground) -> AnyView {
    let Playground { editor, session, player, attendee, .. } = playground;
    let is_one = Memo::new(move |_| editor.recipe.read().exercise.is_some());
    let is_handed = Memo::new(move |_| session.origin.get() == Origin::HandIn);
    let content = move || match is_handed.get() {
        true => {
            session.record.track();
            let name = attendee.get();
            Some(later!(exercise::handed(player: Player, name: String)))
        }
        false => is_one.get().then(|| later!(exercise::brief(playground: Playground))),
    };
    content.into_any()
}

/// Says so when the run on the stage is not a run of what the forms show.
fn mismatch(playground: Playground) -> Option<AnyView> {
    let Playground { editor, session, .. } = playground;
    let header = session.header.get()?;
    let sound = editor.problems.read().is_empty();
    let matches = |case| sound && editor.recipe.read().runs_like(case, &header.recipe);
    // A hand-in's brief says whose run it is.
    if matches(editor.case.get()) || session.origin.get() == Origin::HandIn {
        return None;
    }
    let (case, example) = (header.case, editor.example.get());
    let (text, remedy) = match (session.origin.get(), example) {
        _ if matches(case) => {
            let about = |code| Message::new(code).with("case", case + 1).to_string();
            (
                about("stale.other-case"),
                Some(button("link", None, about("stale.show-case"), move || {
                    editor.choose_case(case)
                })),
            )
        }
        (Origin::Recording(_), Some(id)) => (
            t("stale.recording"),
            Some(button("link", None, t("stale.restore"), move || {
                playground.reset_example(id.clone())
            })),
        ),
        _ => (t("stale.run"), None),
    };
    Some(view! { <div class="stale" role="status">{note("warn", text)} {remedy}</div> }.into_any())
}
