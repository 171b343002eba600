//! Controls bound to a place in the document, each with its mistakes beside it.

use leptos::prelude::*;
use reflexion_core::recipe::{Named, Place, Problem, edits};
use reflexion_core::text::Arg;
use reflexion_workbench::editing::Codec;
use serde_json::Value;

use super::editor::Editor;
use crate::t;
use crate::widgets::{Icon, Look, checkbox, labelled, note, select, text_area, toggle, unique_id};

#[derive(Clone)]
pub struct Field {
    editor: Editor,
    place: Place,
    codec: Codec,
    placeholder: String,
    value: Signal<Option<Value>>,
    write: Callback<Option<Value>>,
}

impl Field {
    pub fn at(editor: Editor, pointer: &str) -> Self {
        Self::new(editor, Place::at(pointer))
    }

    pub fn new(editor: Editor, place: Place) -> Self {
        let (read, written) = (place.clone(), place.clone());
        Self {
            editor,
            place,
            codec: Codec::Text,
            placeholder: String::new(),
            value: Memo::new(move |_| editor.get(&read)).into(),
            write: Callback::new(move |value| editor.set(&written, value)),
        }
    }

    pub fn codec(self, codec: Codec) -> Self {
        Self { codec, ..self }
    }

    pub fn placeholder(self, placeholder: impl ToString) -> Self {
        Self { placeholder: placeholder.to_string(), ..self }
    }

    /// For a field that does not show the document's value just as it stands.
    pub fn bound(self, value: Signal<Option<Value>>, write: Callback<Option<Value>>) -> Self {
        Self { value, write, ..self }
    }

    pub fn area(self, class: &'static str, label: String, look: Look) -> AnyView {
        let (editor, (given, typed)) = (self.editor, self.text());
        let field = labelled(class, label, |id| {
            let (invalid, mistakes) = mistakes(editor, &id, self.place.clone());
            (text_area(id, look, self.placeholder, given, invalid, typed), mistakes).into_any()
        });
        guarded(editor, &self.place, field)
    }

    /// One line, to the right of its label.
    pub fn line(self, label: String) -> AnyView {
        let (editor, (given, typed)) = (self.editor, self.text());
        let numeric = self.codec == Codec::Number;
        let field = labelled(if numeric { "row number" } else { "row" }, label, |id| {
            let (invalid, mistakes) = mistakes(editor, &id, self.place.clone());
            view! {
                <input
                    id=id.clone()
                    type="text"
                    inputmode=numeric.then_some("decimal")
                    autocomplete="off"
                    placeholder=self.placeholder
                    aria-describedby=format!("{id}-problems")
                    aria-invalid=move || invalid.get().to_string()
                    prop:value=given
                    on:input=move |event| typed(event_target_value(&event))
                />
                {mistakes}
            }
            .into_any()
        });
        guarded(editor, &self.place, field)
    }

    pub fn number(self, label: String) -> AnyView {
        self.codec(Codec::Number).line(label)
    }

    pub fn flag(self, label: String, default: bool) -> AnyView {
        let Self { editor, value, write, .. } = self;
        let checked = Signal::derive(move || {
            value.get().and_then(|value| value.as_bool()).unwrap_or(default)
        });
        let control =
            checkbox(label, checked, move |on| write.run((on != default).then(|| on.into())));
        (guarded(editor, &self.place, control), mistakes(editor, &unique_id(), self.place).1)
            .into_any()
    }

    /// The labels are the catalogue's `{prefix}.{name}`.
    pub fn choice<T: Named + Default>(
        self,
        class: &'static str,
        label: String,
        prefix: &str,
    ) -> AnyView {
        self.one_of(class, label, options::<T>(prefix), T::default().name())
    }

    pub fn one_of(
        self,
        class: &'static str,
        label: String,
        options: Vec<(String, String)>,
        default: &'static str,
    ) -> AnyView {
        let Self { editor, value, write, .. } = self;
        let chosen = Signal::derive(move || {
            value.read().as_ref().and_then(Value::as_str).unwrap_or(default).to_owned()
        });
        let field = labelled(class, label, |id| {
            let mistakes = mistakes(editor, &id, self.place.clone()).1;
            (select(id, options, chosen, move |name| write.run(Some(name.into()))), mistakes)
                .into_any()
        });
        guarded(editor, &self.place, field)
    }

    /// The text to put into the control, and what to do with text typed into it.
    fn text(&self) -> (Signal<String>, Box<dyn Fn(String)>) {
        let Self { codec, value, write, .. } = *self;
        let given = RwSignal::new(codec.decode(value.get_untracked().as_ref()));
        let ours = StoredValue::new(value.get_untracked());
        Effect::new(move || {
            let value = value.get();
            if value != ours.get_value() {
                given.set(codec.decode(value.as_ref()));
                ours.set_value(value);
            }
        });
        let typed = move |text: String| {
            write.run(codec.encode(&text));
            ours.set_value(value.get_untracked());
        };
        (given.into(), Box::new(typed))
    }
}

/// `control`, disabled and marked if `place` is locked.
pub fn guarded(editor: Editor, place: &Place, control: AnyView) -> AnyView {
    if editor.is_locked(place) { locked(control) } else { control }
}

fn locked(control: AnyView) -> AnyView {
    view! {
        <fieldset class="locked" disabled title=t("exercise.locked") aria-label=t("exercise.locked")>
            {control}{Icon::Lock.view()}
        </fieldset>
    }
    .into_any()
}

/// A value that is a list or text, with a switch between the two. The other is kept while the
/// form is open.
pub fn list_or_text(
    editor: Editor,
    place: Place,
    labels: [String; 2],
    form: impl Fn(bool) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let place = StoredValue::new(place);
    let value = move || editor.get(&place.read_value());
    let (wants_list, other) = (RwSignal::new(true), StoredValue::new(None));
    let is_list = Memo::new(move |_| value().map_or(wants_list.get(), |value| value.is_array()));
    // Or emptying the field would switch it.
    Effect::new(move || {
        wants_list.maybe_update(|old| std::mem::replace(old, is_list.get()) != *old)
    });
    let switch = move |list: bool| {
        if list != is_list.get_untracked() {
            let restored = std::mem::replace(&mut *other.write_value(), untrack(value));
            wants_list.set(list);
            // After an undo, what was kept may be of the kind that is being left.
            let restored = restored.filter(|value: &Value| value.is_array() == list);
            editor.edit(|document| edits::set(document, &place.read_value(), restored));
        }
    };
    let [list, text] = labels;
    view! {
        <div class="segmented">
            {toggle(list, move || is_list.get(), move || switch(true))}
            {toggle(text, move || !is_list.get(), move || switch(false))}
        </div>
        {move || form(is_list.get())}
    }
    .into_any()
}

pub fn options<T: Named>(prefix: &str) -> Vec<(String, String)> {
    T::ALL
        .iter()
        .map(|choice| (choice.name().to_owned(), t(&format!("{prefix}.{}", choice.name()))))
        .collect()
}

/// Whether there is a mistake at `place`, and the list of them, for the control with `id`.
pub fn mistakes(editor: Editor, id: &str, place: Place) -> (Signal<bool>, AnyView) {
    let problems = Memo::new(move |_| -> Vec<Problem> {
        editor.problems.read().iter().filter(|problem| problem.place == place).cloned().collect()
    });
    let invalid =
        Signal::derive(move || problems.read().iter().any(|problem| is_mistake(editor, problem)));
    let line = move |problem: Problem| {
        note(
            if is_mistake(editor, &problem) { "bad" } else { "quiet" },
            problem.message.to_string(),
        )
    };
    let list = view! {
        <div class="problems" id=format!("{id}-problems")>{move || problems.get().into_iter().map(line).collect_view()}</div>
    };
    (invalid, list.into_any())
}

/// Whether any mistake lies at or inside `place`.
pub fn has_mistake(editor: Editor, place: &Place) -> bool {
    editor
        .problems
        .read()
        .iter()
        .any(|problem| place.contains(&problem.place) && is_mistake(editor, problem))
}

fn is_mistake(editor: Editor, problem: &Problem) -> bool {
    editor.insisted.get() || !is_unfilled(problem)
}

/// What a new recipe lacks is a next step, and no cause for red.
pub fn is_unfilled(problem: &Problem) -> bool {
    let cause = match (&*problem.message.code, problem.message.args.get("problem")) {
        ("template.at", Some(Arg::Message(cause))) => cause,
        _ => &problem.message,
    };
    [
        "params.no-value",
        "recipe.no-prompt",
        "recipe.no-checks",
        "recipe.value.missing",
        "recipe.value.no-tests",
        "recipe.value.test",
        "recipe.no-variables",
    ]
    .contains(&&*cause.code)
}
