//! The loop's settings, and the rest of the recipe folded beneath them.

use leptos::prelude::*;
use reflexion::editing::Codec;
use reflexion::recipe::prompts::{self, Prompt};
use reflexion::recipe::*;
use reflexion::text::{self, Message};
use serde_json::Value;

use super::fields::{Field, has_mistake, options};
use super::{agents, sources};
use crate::ui::state::{Editor, edited};
use crate::ui::t;
use crate::ui::widgets::{Look, button, fold, hint, note};

pub fn settings() -> AnyView {
    let editor = edited();
    let strategy = Memo::new(move |_| editor.recipe.read().strategy);
    let (loops, reflects) = (
        Memo::new(move |_| strategy.get() != Strategy::Single),
        Memo::new(move |_| strategy.get().reflects()),
    );
    let kind = Memo::new(move |_| editor.recipe.read().actor);
    let has_sources = Memo::new(move |_| {
        let is_set = editor.document.read().get("sources").is_some();
        is_set || kind.get() == Actor::ChainOfThought || editor.recipe.read().uses_sources()
    });
    let summarises = Memo::new(move |_| editor.recipe.read().uses(Prompt::Summary));
    let wrong_in = move |pointers: &'static [&str]| {
        Signal::derive(move || {
            pointers.iter().any(|pointer| has_mistake(editor, &Place::at(pointer)))
        })
    };
    let cost = move || {
        let recipe = editor.recipe.read();
        let (trials, calls) = (recipe.trial_limit(), recipe.call_limit(editor.case.get()));
        let warning = Message::new("form.costly").with("trials", trials).with("calls", calls);
        (trials > COSTLY_TRIALS && calls > 0 && !editor.comparing)
            .then(|| note("warn", warning.to_string()))
    };
    let trials = || {
        Field::at("/stop/max_trials")
            .placeholder(StopRules::DEFAULT_TRIALS)
            .number(t("form.trials"))
    };
    let one_strategy = || {
        let choice =
            Field::at("/strategy").choice::<Strategy>("bare", t("form.strategy"), "strategy");
        (choice, move || hint(t(&format!("strategy-hint.{}", strategy.get().name()))))
    };
    let memory = move || {
        view! {
            {move || (strategy.get() != Strategy::TreeSearch).then(|| Field::at("/memory/kind").choice::<MemoryKind>("row", t("form.memory"), "memory-kind"))}
            {Field::at("/memory/size").placeholder(Memory::DEFAULT_SIZE).number(t("form.memory-size"))}
        }
    };

    let actor = view! {
        {role("/roles/actor")}
        {Field::at("/system").placeholder(t("form.none")).area("", t("form.system"), Look::Template)}
        {prompt(editor, Prompt::Actor, t("form.actor-prompt"))}
        {agents::prompts(editor, false)}
        {Field::at("/show_last_attempt").flag(t("form.show-last"), true)}
        {Field::at("/backtrack").flag(t("form.backtrack"), false)}
        {Field::at("/structured_output").flag(t("form.structured"), false)}
    };
    let reflector = view! {
        {move || (!reflects.get()).then(|| note("quiet", t("form.no-reflector")))}
        {role("/roles/reflector")}
        {prompt(editor, Prompt::Reflector, t("form.reflector-prompt"))}
        {move || summarises.get().then(|| prompt(editor, Prompt::Summary, t("form.summary-prompt")))}
    };
    let judged = Memo::new(move |_| editor.recipe.read().uses(Prompt::Judge));
    let judge = move || {
        let fields = (
            role("/roles/judge"),
            prompt(editor, Prompt::Judge, t("form.judge-prompt")),
            agents::prompts(editor, true),
        );
        fold(
            t("form.judge-settings"),
            wrong_in(&["/roles/judge", "/prompts/grounding"]),
            fields.into_any(),
        )
    };
    // A comparison has no person, but a recipe may come with one, who must then be unticked.
    let has_person = Memo::new(move |was| {
        !editor.comparing || was == Some(&true) || editor.recipe.read().needs_person(0)
    });
    let person = move || {
        view! {
            {Field::at("/roles/actor/human").flag(t("form.play-actor"), false)}
            {Field::at("/roles/reflector/human").flag(t("form.play-reflector"), false)}
            {move || judged.get().then(|| Field::at("/roles/judge/human").flag(t("form.play-judge"), false))}
            {Field::at("/ask_for_hints").flag(t("form.ask-for-hints"), false)}
            {hint(t("form.person-hint"))}
        }
    };
    let off = |pointer, label| Field::at(pointer).placeholder(t("form.off")).number(label);
    let stop_rules = view! {
        {off("/stop/plateau", t("form.plateau"))}
        {off("/stop/repeats", t("form.repeats"))}
        {off("/stop/tokens", t("form.tokens"))}
        {off("/stop/seconds", t("form.seconds"))}
    };
    let about = Field::at("/description").placeholder(t("form.none")).area(
        "bare",
        t("form.description"),
        Look::Plain,
    );

    view! {
        <div class="section-head"><h2>{t("form.loop")}</h2></div>
        {(!editor.comparing).then(one_strategy)}
        {move || loops.get().then(trials)}
        {cost}
        {move || reflects.get().then(memory)}
        {Field::at("/actor").choice::<Actor>("row", t("form.actor"), "actor-kind")}
        {move || (kind.get() != Actor::Direct).then(|| hint(t(&format!("actor-hint.{}", kind.get().name()))))}
        {agents::dials(editor)}
        <div class="folds">
            {move || has_sources.get().then(|| fold(t("sources.title"), wrong_in(&["/sources"]), sources::sources(editor)))}
            {fold(t("form.actor-settings"), wrong_in(&["/roles/actor", "/system", "/prompts"]), actor.into_any())}
            {fold(t("form.reflector-settings"), wrong_in(&["/roles/reflector", "/memory/prompt"]), reflector.into_any())}
            {move || judged.get().then(judge)}
            {fold(t("self-tests.name"), wrong_in(&["/self_tests", "/roles/tester"]), self_tests(editor))}
            {move || has_person.get().then(|| fold(t("form.person"), wrong_in(&["/ask_for_hints"]), person().into_any()))}
            {fold(t("form.stop-rules"), wrong_in(&["/stop/plateau", "/stop/repeats", "/stop/tokens", "/stop/seconds"]), stop_rules.into_any())}
            {fold(t("form.description"), wrong_in(&["/description"]), about)}
        </div>
    }
    .into_any()
}

fn self_tests(editor: Editor) -> AnyView {
    let language = Memo::new(move |_| editor.recipe.read().self_tests);
    let (place, off) = (|| Place::at("/self_tests"), "off");
    let shown = Signal::derive(move || language.get().map(|language| language.name().into()));
    let write = Callback::new(move |name: Option<Value>| {
        editor.set(&place(), name.filter(|name| name != off))
    });
    let mut choices = options::<Language>("language");
    choices.insert(0, (off.to_owned(), t("form.off")));
    let on = Memo::new(move |_| language.read().is_some());
    view! {
        {Field::new(place()).bound(shown, write).one_of("row", t("form.self-tests"), choices, off)}
        {hint(t("form.self-tests-hint"))}
        {move || on.get().then(|| (role("/roles/tester"), prompt(editor, Prompt::Tests, t("form.tester-prompt"))))}
    }
    .into_any()
}

fn role(pointer: &str) -> AnyView {
    let field = |key| Field::new(Place::at(pointer).key(key));
    view! {
        {field("model").placeholder(t("form.connected-model")).line(t("form.model"))}
        {field("temperature").placeholder(t("form.auto")).number(t("form.temperature"))}
        {field("max_tokens").placeholder(t("form.auto")).number(t("form.max-tokens"))}
    }
    .into_any()
}

/// It shows the default to edit from, and the recipe holds it only once it differs.
pub(super) fn prompt(editor: Editor, prompt: Prompt, label: String) -> AnyView {
    let place = move || Place::at(prompt.pointer());
    let default = move || Value::from(prompts::default(prompt, editor.recipe.read().strategy));
    let own = Memo::new(move |_| editor.get(&place()));
    let shown = Signal::derive(move || Some(own.get().unwrap_or_else(default)));
    let write = Callback::new(move |text: Option<Value>| {
        editor.set(&place(), text.filter(|text| *text != untrack(default)))
    });
    let parts: Vec<_> = prompt.parts().iter().map(|part| format!("{{{{{part}}}}}")).collect();
    let edited = Memo::new(move |_| own.read().is_some());
    let reset = move || {
        button("quiet", None, t("form.reset-prompt"), move || {
            editor.remove(&place(), Message::new("form.prompt-reset"))
        })
    };
    view! {
        {Field::new(place()).bound(shown, write).codec(Codec::Verbatim).area("", label, Look::Template)}
        {hint(Message::new("form.parts").with_arg("parts", text::all_of(&parts)).to_string())}
        {move || edited.get().then(reset)}
    }
    .into_any()
}
