//! The dialog in which one of Compare's cases at a time is found, changed or removed.

use std::time::Duration;

use leptos::prelude::*;
use reflexion_core::recipe::{
    Check, CheckKind, Place, Recipe, describe, edits, json, read_checks, template,
};
use reflexion_core::text::{self, Message};
use serde_json::Value;

use super::setup::Setup;
use crate::t;
use crate::widgets::*;

/// All cases are saved together, so typing reaches them only once it has paused this long.
const PAUSE: Duration = Duration::from_millis(700);

#[derive(Clone, Copy)]
struct Desk {
    setup: Setup,
    index: RwSignal<usize>,
    /// The case at `index`, as it has been typed.
    case: RwSignal<Value>,
    /// Counts the times that another case has been put on the desk.
    turns: RwSignal<u32>,
    /// Set while `case` has changes that the setup lacks.
    timer: StoredValue<Option<TimeoutHandle>>,
    removed: RwSignal<Vec<(usize, Value)>>,
}

impl Desk {
    fn count(self) -> usize {
        self.setup.cases.read_untracked().len()
    }

    fn turn_to(self, index: usize) {
        self.put_back();
        let index = index.min(self.count().saturating_sub(1));
        self.case.set(self.setup.cases.read_untracked().get(index).cloned().unwrap_or_default());
        self.index.set(index);
        *self.turns.write() += 1;
    }

    fn set(self, place: &Place, value: Option<Value>) {
        self.case.update(|case| edits::set(case, place, value));
        self.timer.get_value().inspect(|timer| timer.clear());
        self.timer.set_value(set_timeout_with_handle(move || self.put_back(), PAUSE).ok());
    }

    fn put_back(self) {
        let Some(timer) = self.timer.try_update_value(Option::take).flatten() else { return };
        timer.clear();
        let (index, case) = (self.index.get_untracked(), self.case.get_untracked());
        self.setup.change_cases(|cases| _ = cases.get_mut(index).map(|old| *old = case));
    }

    fn remove(self) {
        self.put_back();
        let index = self.index.get_untracked();
        if index < self.count() {
            self.removed.write().push((index, self.case.get_untracked()));
            self.setup.change_cases(|cases| _ = cases.remove(index));
            self.turn_to(index);
        }
    }

    fn restore(self) {
        self.put_back();
        let last = self.removed.write().pop();
        if let Some((index, case)) = last {
            self.setup.change_cases(|cases| cases.insert(index.min(cases.len()), case));
            self.turn_to(index);
        }
    }

    /// Goes to the case of this number, or else to the next that has this text. Gives whether there is one.
    fn find(self, wanted: &str) -> bool {
        self.put_back();
        let (wanted, count) = (wanted.trim().to_lowercase(), self.count());
        let numbered =
            wanted.replace(',', "").parse::<usize>().ok().filter(|n| (1..=count).contains(n));
        let found = numbered.map(|number| number - 1).or_else(|| {
            let (cases, from) = (self.setup.cases.read_untracked(), self.index.get_untracked());
            (1..=count).map(|step| (from + step) % count).find(|at| holds(&cases[*at], &wanted))
        });
        found.inspect(|index| self.turn_to(*index)).is_some()
    }
}

fn holds(value: &Value, wanted: &str) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| holds(item, wanted)),
        Value::Object(keys) => keys.values().any(|item| holds(item, wanted)),
        other => template::as_text(other).to_lowercase().contains(wanted),
    }
}

/// The button, and the dialog while it is open.
pub fn opener(setup: Setup) -> AnyView {
    let open = RwSignal::new(false);
    let has_cases = Memo::new(move |_| !setup.cases.read().is_empty());
    view! {
        {move || has_cases.get().then(|| button("quiet", Some(Icon::Pencil), t("case-editor.open"), move || open.set(true)))}
        {move || open.get().then(|| untrack(|| dialog(setup, open)))}
    }
    .into_any()
}

fn dialog(setup: Setup, open: RwSignal<bool>) -> AnyView {
    let desk = Desk {
        setup,
        index: RwSignal::new(0),
        case: RwSignal::default(),
        turns: RwSignal::new(0),
        timer: StoredValue::new(None),
        removed: RwSignal::default(),
    };
    desk.turn_to(0);
    let position = move || match setup.cases.read().len() as u64 {
        0 => t("setup.no-cases"),
        count => {
            let position = Message::new("case.position").with("count", text::grouped(count));
            position.with("case", text::grouped(desk.index.get() as u64 + 1)).to_string()
        }
    };
    let step = move |by: isize| {
        let count = desk.count().max(1);
        desk.turn_to((desk.index.get_untracked() + count).saturating_add_signed(by) % count)
    };
    let is_missing = RwSignal::new(false);
    let search = move |event: leptos::ev::KeyboardEvent| {
        if event.key() == "Enter" && !event.is_composing() {
            is_missing.set(!desk.find(&event_target_value(&event)));
        }
    };
    let search = labelled("", t("case-editor.find"), |id| {
        view! { <input id=id type="text" enterkeyhint="search" autocomplete="off" on:keydown=search /> }.into_any()
    });
    let fields = move || {
        desk.turns.track();
        untrack(|| fields(desk))
    };
    let undo = move || {
        let count = desk.removed.read().len();
        let said = Message::new("case-editor.removed").with("count", count).to_string();
        (count > 0)
            .then(|| (hint(said), button("", None, t("action.undo"), move || desk.restore())))
    };
    let body = view! {
        <div class="dialog-body">
            {search}
            <div role="status">{move || is_missing.get().then(|| hint(t("case-editor.not-found")))}</div>
            <div class="section-head">
                <h2 aria-live="polite">{position}</h2>
                {icon_button(Icon::Left, t("case.previous"), move || step(-1))}
                {icon_button(Icon::Right, t("case.next"), move || step(1))}
                {icon_button(Icon::Bin, t("case.remove"), move || desk.remove())}
            </div>
            <div class="removed" role="status">{undo}</div>
            {fields}
            {move || mistakes(desk)}
        </div>
    };
    let close = move || {
        desk.put_back();
        open.set(false);
    };
    modal("case-editor", t("case-editor.open"), close, body.into_any())
}

fn fields(desk: Desk) -> AnyView {
    let case = desk.case.get();
    if case.is_null() {
        return ().into_any();
    }
    let mut vars = case["vars"].as_object().cloned().unwrap_or_default();
    for (_, name) in desk.setup.editor.recipe.read().variables(usize::MAX) {
        if template::supplier(&vars, &name).is_none() {
            vars.insert(name, Value::Null);
        }
    }
    let variable = |name: String| field(desk, Place::at("/vars").key(&name), name, Look::Plain);
    let check = |(at, written): (usize, &Value)| {
        let place = Place::at("/checks").index(at);
        let read = read_checks(&vec![written.clone()].into()).unwrap_or_default();
        let title = read.first().map_or_else(|| t("form.checks"), describe::title);
        let kind = read.first().map(|check| check.kind);
        let labels = written["value"].as_object().filter(|_| kind == Some(CheckKind::JsonFields));
        let label = |path: &String| {
            let title = Message::new("labels.of").with("path", path).to_string();
            field(desk, place.key("value").key(path), title, Look::Template)
        };
        let values: Vec<_> = match labels {
            Some(labels) => labels.keys().map(label).collect(),
            None => vec![field(desk, place.key("value"), title, Look::Template)],
        };
        let is_said = kind.is_some_and(CheckKind::starts_hidden);
        let hide = move |hidden: bool| {
            desk.set(&place.key("hidden"), (hidden || is_said).then_some(hidden.into()))
        };
        (values, checkbox(t("check-form.hidden"), Check::is_hidden(written).into(), hide))
    };
    let checks = case["checks"].as_array().into_iter().flatten().enumerate().map(check);
    (vars.keys().cloned().map(variable).collect_view(), checks.collect_view()).into_any()
}

/// Text stays text. Anything else is typed as JSON, and is kept as it was while that is broken.
fn field(desk: Desk, place: Place, label: String, look: Look) -> AnyView {
    let value = place.get(&desk.case.read()).cloned().unwrap_or_default();
    let (is_text, broken) = (value.is_string() || value.is_null(), RwSignal::new(None));
    let is_nested = value.is_array() || value.is_object();
    let typed = move |text: String| {
        let value = match json::parse(&text) {
            Ok(value) if !is_text => Ok(value),
            Err(cause) if is_nested => Err(cause),
            _ => Ok(text.into()),
        };
        broken.set(value.map(|value| desk.set(&place, Some(value))).err());
    };
    let look = if is_nested { Look::Code } else { look };
    let area = typing_area("", label, look, template::as_text(&value).into_owned(), typed);
    let cause = move || broken.get().map(|cause| note("bad", cause.to_string()));
    (area, cause).into_any()
}

/// What would keep this case from running, besides what is wrong with the task itself.
fn mistakes(desk: Desk) -> AnyView {
    let mut document = desk.setup.editor.document.get_untracked();
    document["cases"] = vec![desk.case.get()].into();
    let (_, problems) = Recipe::read_leniently(&document);
    let own = problems.into_iter().filter(|problem| {
        let lacks = ["recipe.unknown-variable", "recipe.no-variables"];
        !desk.case.read().is_null()
            && (Place::at("/cases").contains(&problem.place)
                || lacks.iter().any(|it| problem.message.says(it)))
    });
    own.map(|problem| note("bad", problem.message.to_string())).collect_view().into_any()
}
