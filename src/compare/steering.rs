//! What the loop has to go on, once the expected answers are hidden; and hiding them when they are not.

use leptos::prelude::*;
use reflexion_core::cases::sight;
use reflexion_core::recipe::{Actor, Check, Named, Place, Recipe, Strategy, edits};
use serde_json::Value;

use super::setup::Setup;
use crate::t;
use crate::widgets::*;

pub fn advice(setup: Setup) -> AnyView {
    // Whether some case has no visible check of its own, and whether some case has a hidden one.
    let own = Memo::new(move |_| {
        let has = |case: &Value, hidden: bool| {
            let mut checks = case["checks"].as_array().into_iter().flatten();
            checks.any(|check| Check::is_hidden(check) == hidden)
        };
        let cases = setup.cases.read();
        let lacks = cases.is_empty() || cases.iter().any(|case| !has(case, false));
        (lacks, cases.iter().any(|case| has(case, true)))
    });
    let is_unguided = Memo::new(move |_| {
        let (recipe, (lacks, has_hidden)) = (setup.editor.recipe.read(), own.get());
        lacks
            && (has_hidden || !recipe.checks.is_empty())
            && recipe.checks.iter().all(|check| check.hidden)
            && recipe.strategy.needs_visible_check()
            && recipe.self_tests.is_none()
            && recipe.actor != Actor::Researcher
    });
    let is_code = Memo::new(move |_| setup.editor.recipe.read().answer_language(0).is_some());
    let is_steered = Memo::new(move |_| setup.editor.recipe.read().is_steered_by_answer());
    (move || match (is_unguided.get(), is_steered.get()) {
        (true, _) => choices(setup, is_code.get()),
        (_, true) => warning(setup),
        _ => ().into_any(),
    })
    .into_any()
}

fn choices(setup: Setup, is_code: bool) -> AnyView {
    let editor = setup.editor;
    let format = move || {
        let check = sight::format_check(editor.recipe.read_untracked().checks_of(0).next());
        let place = editor.edit(|document| edits::append(document, &Place::at("/checks"), check));
        editor.open_check.set(Some(place));
    };
    let self_tests = move || editor.set(&Place::at("/self_tests"), Some(true.into()));
    let right_or_wrong = move || {
        editor.edit(sight::right_or_wrong);
        setup.change_cases(|cases| cases.iter_mut().for_each(sight::right_or_wrong));
    };
    let single = move || {
        editor.set(&Place::at("/compare/strategies"), Some(vec![Strategy::Single.name()].into()));
    };
    let choice = |label, about, press: Box<dyn Fn()>| {
        view! { <div>{button("", None, label, press)} {hint(about)}</div> }.into_any()
    };
    view! {
        <div class="steering" role="group" aria-label=t("steering.title")>
            <strong>{t("steering.title")}</strong>
            {hint(t("steering.why"))}
            {choice(t("steering.single"), t("steering.single-hint"), Box::new(single))}
            {choice(t("steering.format"), t("steering.format-hint"), Box::new(format))}
            {is_code.then(|| choice(t("self-tests.name"), t("steering.tests-hint"), Box::new(self_tests)))}
            {choice(t("steering.verdict"), t("steering.verdict-hint"), Box::new(right_or_wrong))}
        </div>
    }
    .into_any()
}

fn warning(setup: Setup) -> AnyView {
    let hide = move || {
        let mut whole = setup.recipe();
        for place in sight::steering_checks(&Recipe::read_leniently(&whole).0) {
            place.key("hidden").set(&mut whole, true.into());
            place.key("reveal").remove(&mut whole);
        }
        setup.editor.set(&Place::at("/checks"), whole.get_mut("checks").map(Value::take));
        if let Value::Array(hidden) = whole["cases"].take() {
            setup.change_cases(|cases| *cases = hidden);
        }
    };
    // A label in a prompt is not a check's doing.
    let can_hide =
        Memo::new(move |_| !sight::steering_checks(&setup.editor.recipe.read()).is_empty());
    view! {
        {note("warn", t("setup.steered"))}
        {move || can_hide.get().then(|| button("quiet add", Some(Icon::Hidden), t("steering.hide"), hide))}
    }
    .into_any()
}
