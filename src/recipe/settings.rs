//! The loop's settings, and the rest of the recipe folded beneath them.

use leptos::prelude::*;
use reflexion_core::experiment::setup;
use reflexion_core::recipe::prompts::Prompt;
use reflexion_core::recipe::*;
use reflexion_core::text::Message;
use serde_json::Value;

use super::editor::Editor;
use super::fields::{Field, has_mistake, options};
use super::prompt::prompt;
use super::{agents, language, models, params, sources, turns};
use crate::t;
use crate::widgets::{Look, fold, hint, note};

pub fn settings(editor: Editor) -> AnyView {
    let actor = (
        role(editor, "/roles/actor"),
        (!editor.comparing).then(|| system(editor)),
        actor_prompts(editor),
        carrying(editor),
        structured(editor),
    );
    // Turns go into every request, and must not be folded away unseen. Compare has them above the task.
    let has_turns = Memo::new(move |_| !editor.recipe.read().messages.is_empty());
    let is_wrong = wrong_in(editor, &["/roles/actor", "/system", "/messages", "/prompts"]);
    let is_of_note = Signal::derive(move || has_turns.get() && !editor.comparing || is_wrong.get());
    view! {
        <div class="section-head"><h2>{t("form.loop")}</h2></div>
        {(!editor.comparing).then(|| strategy(editor))}
        {trials(editor)}
        {memory(editor)}
        {way_of_answering(editor)}
        {language::choice(editor)}
        <div class="folds">
            {sources(editor)}
            {fold(t("form.actor-settings"), is_of_note, actor.into_any())}
            {fold(t("form.reflector-settings"), wrong_in(editor, &["/roles/reflector", "/memory/prompt"]), (reflector(editor), summary(editor)).into_any())}
            {judge(editor)}
            {self_tests(editor)}
            {person(editor)}
            {fold(t("form.stop-rules"), wrong_in(editor, &["/stop/plateau", "/stop/repeats", "/stop/tokens", "/stop/seconds"]), stop_rules(editor))}
            {fold(t("form.description"), wrong_in(editor, &["/description"]), description(editor))}
        </div>
    }
    .into_any()
}

pub(super) fn wrong_in(editor: Editor, pointers: &'static [&str]) -> Signal<bool> {
    Signal::derive(move || pointers.iter().any(|pointer| has_mistake(editor, &Place::at(pointer))))
}

/// In Compare, under any of the strategies that are ticked.
fn holds(editor: Editor, test: fn(&Recipe) -> bool) -> Memo<bool> {
    Memo::new(move |_| {
        let recipe = editor.recipe.read();
        let ticked = || setup::settings(&editor.document.read()).0.design.strategies;
        let under = |strategy| test(&Recipe { strategy, ..(*recipe).clone() });
        test(&recipe) || editor.comparing && ticked().into_iter().any(under)
    })
}

/// `fields`, for as long as the recipe `needs` them.
fn when(editor: Editor, needs: fn(&Recipe) -> bool, fields: fn(Editor) -> AnyView) -> AnyView {
    let is_needed = holds(editor, needs);
    (move || is_needed.get().then(|| fields(editor))).into_any()
}

pub(super) fn strategy(editor: Editor) -> AnyView {
    let chosen = Memo::new(move |_| editor.recipe.read().strategy);
    let choice =
        Field::at(editor, "/strategy").choice::<Strategy>("bare", t("form.strategy"), "strategy");
    (choice, move || hint(t(&format!("strategy-hint.{}", chosen.get().name())))).into_any()
}

pub(super) fn trials(editor: Editor) -> AnyView {
    let cost = move || {
        let recipe = editor.recipe.read();
        let (trials, calls) = (recipe.trial_limit(), recipe.call_limit(editor.case.get()));
        let warning = Message::new("form.costly").with("trials", trials).with("calls", calls);
        (trials > COSTLY_TRIALS && calls > 0 && !editor.comparing)
            .then(|| note("warn", warning.to_string()))
    };
    let field = |editor| {
        Field::at(editor, "/stop/max_trials")
            .placeholder(StopRules::DEFAULT_TRIALS)
            .number(t("form.trials"))
    };
    (when(editor, |recipe| recipe.strategy.tries_again(), field), cost).into_any()
}

pub(super) fn memory(editor: Editor) -> AnyView {
    let fields = |editor| {
        let kind = |editor| {
            Field::at(editor, "/memory/kind").choice::<MemoryKind>(
                "row",
                t("form.memory"),
                "memory-kind",
            )
        };
        let size = Field::at(editor, "/memory/size").placeholder(Memory::DEFAULT_SIZE);
        let kind = when(editor, |recipe| recipe.strategy.chooses_memory(), kind);
        (kind, size.number(t("form.memory-size"))).into_any()
    };
    when(editor, |recipe| recipe.strategy.reflects(), fields)
}

pub(super) fn way_of_answering(editor: Editor) -> AnyView {
    let kind = Memo::new(move |_| editor.recipe.read().actor);
    view! {
        {Field::at(editor, "/actor").choice::<Actor>("row", t("form.actor"), "actor-kind")}
        {move || (kind.get() != Actor::Direct).then(|| hint(t(&format!("actor-hint.{}", kind.get().name()))))}
        {agents::dials(editor)}
    }
    .into_any()
}

pub(super) fn sources(editor: Editor) -> AnyView {
    let has_sources = Memo::new(move |_| {
        let (is_set, recipe) =
            (editor.document.read().get("sources").is_some(), editor.recipe.read());
        is_set || recipe.actor == Actor::ChainOfThought || recipe.uses_sources()
    });
    let folded =
        move || fold(t("sources.title"), wrong_in(editor, &["/sources"]), sources::sources(editor));
    (move || has_sources.get().then(folded)).into_any()
}

pub fn system(editor: Editor) -> AnyView {
    let field = Field::at(editor, "/system").placeholder(t("form.none"));
    (field.area("", t("form.system"), Look::Template), turns::turns(editor)).into_any()
}

pub(super) fn actor_prompts(editor: Editor) -> AnyView {
    (prompt(editor, Prompt::Actor, t("form.actor-prompt")), agents::prompts(editor, false))
        .into_any()
}

/// What a trial takes over from those before it.
pub(super) fn carrying(editor: Editor) -> AnyView {
    view! {
        {Field::at(editor, "/show_last_attempt").flag(t("form.show-last"), true)}
        {Field::at(editor, "/backtrack").flag(t("form.backtrack"), false)}
    }
    .into_any()
}

pub(super) fn structured(editor: Editor) -> AnyView {
    Field::at(editor, "/structured_output").flag(t("form.structured"), false)
}

pub(super) fn reflector(editor: Editor) -> AnyView {
    let is_used = holds(editor, |recipe| recipe.uses(Prompt::Reflector));
    view! {
        {move || (!is_used.get()).then(|| note("quiet", t("form.no-reflector")))}
        {role(editor, "/roles/reflector")}
        {prompt(editor, Prompt::Reflector, t("form.reflector-prompt"))}
    }
    .into_any()
}

pub(super) fn summary(editor: Editor) -> AnyView {
    let field = |editor| prompt(editor, Prompt::Summary, t("form.summary-prompt"));
    when(editor, |recipe| recipe.uses(Prompt::Summary), field)
}

pub(super) fn judge(editor: Editor) -> AnyView {
    let folded = |editor| {
        let fields = (
            role(editor, "/roles/judge"),
            prompt(editor, Prompt::Judge, t("form.judge-prompt")),
            agents::prompts(editor, true),
        );
        let is_wrong = wrong_in(editor, &["/roles/judge", "/prompts/grounding"]);
        fold(t("form.judge-settings"), is_wrong, fields.into_any())
    };
    when(editor, |recipe| recipe.uses(Prompt::Judge), folded)
}

pub(super) fn person(editor: Editor) -> AnyView {
    // A comparison has no person, but a recipe may come with one, who must then be unticked.
    let has_person = Memo::new(move |was| {
        !editor.comparing || was == Some(&true) || editor.recipe.read().needs_person(0)
    });
    let folded = move || {
        let judge =
            |editor| Field::at(editor, "/roles/judge/human").flag(t("form.play-judge"), false);
        let fields = view! {
            {Field::at(editor, "/roles/actor/human").flag(t("form.play-actor"), false)}
            {Field::at(editor, "/roles/reflector/human").flag(t("form.play-reflector"), false)}
            {when(editor, |recipe| recipe.uses(Prompt::Judge), judge)}
            {Field::at(editor, "/ask_for_hints").flag(t("form.ask-for-hints"), false)}
            {hint(t("form.person-hint"))}
        };
        fold(t("form.person"), wrong_in(editor, &["/ask_for_hints"]), fields.into_any())
    };
    (move || has_person.get().then(folded)).into_any()
}

pub(super) fn stop_rules(editor: Editor) -> AnyView {
    let off = |pointer, label| Field::at(editor, pointer).placeholder(t("form.off")).number(label);
    view! {
        {off("/stop/plateau", t("form.plateau"))}
        {off("/stop/repeats", t("form.repeats"))}
        {off("/stop/tokens", t("form.tokens"))}
        {off("/stop/seconds", t("form.seconds"))}
    }
    .into_any()
}

fn description(editor: Editor) -> AnyView {
    let field = Field::at(editor, "/description").placeholder(t("form.none"));
    field.area("bare", t("form.description"), Look::Plain)
}

pub(super) fn self_tests(editor: Editor) -> AnyView {
    let language = Memo::new(move |_| editor.recipe.read().self_tests);
    let (place, off) = (|| Place::at("/self_tests"), "off");
    let shown = Signal::derive(move || language.get().map(|language| language.name().into()));
    let write = Callback::new(move |name: Option<Value>| {
        editor.set(&place(), name.filter(|name| name != off))
    });
    let mut choices = options::<Language>("language");
    choices.insert(0, (off.to_owned(), t("form.off")));
    let on = Memo::new(move |_| language.read().is_some());
    let fields = view! {
        {Field::new(editor, place()).bound(shown, write).one_of("row", t("form.self-tests"), choices, off)}
        {hint(t("form.self-tests-hint"))}
        {move || on.get().then(|| (role(editor, "/roles/tester"), prompt(editor, Prompt::Tests, t("form.tester-prompt"))))}
    };
    let is_wrong = wrong_in(editor, &["/self_tests", "/roles/tester"]);
    fold(t("self-tests.name"), is_wrong, fields.into_any())
}

pub(super) fn role(editor: Editor, pointer: &'static str) -> AnyView {
    let field = |key| Field::new(editor, Place::at(pointer).key(key));
    view! {
        {models::of_role(editor, Place::at(pointer))}
        {field("temperature").placeholder(t("form.auto")).number(t("form.temperature"))}
        {field("max_tokens").placeholder(t("form.auto")).number(t("form.max-tokens"))}
        {field("max_answer_tokens").placeholder(t("form.auto")).number(t("form.max-answer-tokens"))}
        {params::params(editor, pointer)}
    }
    .into_any()
}
