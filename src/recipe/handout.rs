//! An exercise's forms as an attendee meets them: first what may be changed, then what is locked.

use leptos::prelude::*;
use reflexion_core::recipe::exercise::Lock;
use reflexion_core::recipe::{Named, Place};

use super::editor::Editor;
use super::fields::has_mistake;
use super::task::{heading, task};
use super::{cases, checks, language, settings};
use crate::t;
use crate::widgets::{Icon, button, fold, note};

/// So many open parts are all unfolded, and on a phone stand under the instructions.
const FEW: usize = 2;
/// Where `layout.css` makes the forms and the stage two tabs.
const NARROW: &str = "(max-width: 820px)";

pub(super) fn forms(editor: Editor, brief_in_view: Signal<bool>) -> AnyView {
    let open = editor.recipe.read().open_parts();
    let is_locked =
        |lock: Lock| editor.recipe.read().handout().is_some_and(|it| it.locked.contains(&lock));
    let (in_brief, has_open) = (stand_in_brief(editor, brief_in_view), !open.is_empty());
    let yours = move || {
        let head = view! { <div class="section-head"><h2>{t("exercise.yours")}</h2></div> };
        (has_open && !in_brief.get()).then(|| (head, untrack(|| open_parts(editor))))
    };
    let hidden = editor.recipe.read().cases[0].checks.iter().any(|check| check.hidden);
    let settings = Lock::ALL
        .iter()
        .copied()
        .filter(|lock| is_locked(*lock) && ![Lock::Prompt, Lock::Checks].contains(lock));
    view! {
        {heading(editor)}
        {yours}
        <p class="hint locks-note">{Icon::Lock.view()}{t("exercise.locks")}</p>
        {is_locked(Lock::Prompt).then(|| task(editor))}
        {(!open.contains(&Lock::Prompt)).then(|| cases::cases(editor))}
        {is_locked(Lock::Checks).then(|| part(editor, Lock::Checks))}
        {hidden.then(|| note("quiet", t("exercise.concealed")))}
        <div class="folds">
            {settings.map(|lock| folded(editor, lock)).collect_view()}
            {(!editor.recipe.read().judges_in_secret()).then(|| settings::judge(editor))}
            {settings::person(editor)}
        </div>
        {language::choice(editor)}
    }
    .into_any()
}

/// For the brief, where the forms are another tab: a few open fields, or else the way to them.
pub fn open_fields(
    editor: Editor,
    brief_in_view: Signal<bool>,
    show_forms: Callback<()>,
) -> AnyView {
    let in_brief = stand_in_brief(editor, brief_in_view);
    let open = Memo::new(move |_| editor.recipe.read().open_parts());
    let content = move || match (open.read().is_empty(), in_brief.get()) {
        (true, _) => ().into_any(),
        (_, true) => {
            let is_held = move || editor.yaml_error().is_some();
            let fields = untrack(|| open_parts(editor));
            view! { <fieldset class="open-fields" disabled=is_held>{fields}</fieldset> }.into_any()
        }
        (_, false) => {
            button("link to-fields", None, t("exercise.to-fields"), move || show_forms.run(()))
        }
    };
    content.into_any()
}

/// Whether the open fields are drawn in the brief, and not among the forms.
fn stand_in_brief(editor: Editor, brief_in_view: Signal<bool>) -> Memo<bool> {
    let measure = || window().match_media(NARROW).ok().flatten().is_some_and(|it| it.matches());
    let is_narrow = RwSignal::new(measure());
    let listener = window_event_listener(leptos::ev::resize, move |_| is_narrow.set(measure()));
    on_cleanup(move || listener.remove());
    Memo::new(move |_| {
        is_narrow.get() && brief_in_view.get() && editor.recipe.read().open_parts().len() <= FEW
    })
}

fn open_parts(editor: Editor) -> AnyView {
    let open = editor.recipe.read().open_parts();
    let draw = |&lock: &Lock| match lock {
        Lock::Actor | Lock::Reflector if open.len() > FEW => folded(editor, lock),
        Lock::Actor | Lock::Reflector | Lock::Stop => {
            let head = view! { <div class="section-head"><h3>{name(lock)}</h3></div> };
            (head, part(editor, lock)).into_any()
        }
        // The task is written with the case's variables at hand.
        Lock::Prompt => (task(editor), cases::cases(editor)).into_any(),
        _ => part(editor, lock),
    };
    open.iter().map(draw).collect_view().into_any()
}

fn name(lock: Lock) -> String {
    t(&format!("lock.{}", lock.name()))
}

fn folded(editor: Editor, lock: Lock) -> AnyView {
    let places: Vec<Place> = lock.places().collect();
    let is_wrong = Signal::derive(move || places.iter().any(|place| has_mistake(editor, place)));
    fold(name(lock), is_wrong, part(editor, lock))
}

/// The fields that `lock` holds.
fn part(editor: Editor, lock: Lock) -> AnyView {
    match lock {
        Lock::Prompt => task(editor),
        Lock::System => settings::system(editor),
        Lock::Checks => (checks::checks(editor), settings::self_tests(editor)).into_any(),
        Lock::Strategy => (settings::strategy(editor), settings::carrying(editor)).into_any(),
        Lock::Memory => (settings::memory(editor), settings::summary(editor)).into_any(),
        Lock::Stop => (settings::trials(editor), settings::stop_rules(editor)).into_any(),
        Lock::Actor => view! {
            {settings::actor_prompts(editor)}
            {settings::way_of_answering(editor)}
            {settings::role(editor, "/roles/actor")}
            {settings::structured(editor)}
            {settings::sources(editor)}
        }
        .into_any(),
        Lock::Reflector => settings::reflector(editor),
    }
}
