//! What to compare, on which cases, and how far to go.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::connection::Served;
use reflexion_core::experiment::view::RECORDED;
use reflexion_core::experiment::{Ablation, Settings, setup};
use reflexion_core::recipe::{Named, Place, Strategy, describe, edits};
use reflexion_core::text::{self, Message};
use reflexion_workbench::editing::Codec;
use reflexion_workbench::files::stored::Draft;
use serde_json::Value;
use web_sys::File;

use super::arrivals::Arrivals;
use super::comparison::Comparison;
use super::forecast::forecast;
use super::setup::Setup;
use super::sitting::Sitting;
use super::{case_editor, steering};
use crate::browser::examples;
use crate::notices::Notices;
use crate::playground::export_draft;
use crate::recipe::{self, Editor, Field, bundled_menu, entry, has_mistake, mistakes};
use crate::widgets::*;
use crate::{t, t_count};

fn setting(key: &str) -> Place {
    Place::at("/compare").key(key)
}

/// `playground` is the document in the Playground's forms, which these can take over.
pub fn panel(
    comparison: Comparison,
    playground: RwSignal<Value>,
    import: Callback<Vec<File>>,
) -> AnyView {
    let (setup, editor) = (comparison.setup, comparison.setup.editor);
    // Nothing that Run will obey is folded away unseen.
    let set_in = move |keys: [&'static str; 2]| {
        let values = Memo::new(move |_| keys.map(|key| editor.get(&setting(key))));
        let is_wrong = move || keys.iter().any(|key| has_mistake(editor, &setting(key)));
        Signal::derive(move || values.read().iter().any(Option::is_some) || is_wrong())
    };
    let number = |key, unset: String, label| {
        Field::new(editor, setting(key)).placeholder(unset).number(label)
    };
    let pace = (
        number("concurrency", Settings::DEFAULT_CONCURRENCY.to_string(), t("setup.concurrency")),
        number("requestsPerMinute", t("form.any"), t("setup.per-minute")),
    );
    // It was about the forms as they stood.
    Effect::new(move || {
        editor.document.track();
        comparison.refusal.set(None);
    });
    let refusal = move || comparison.refusal.get().map(|cause| note("bad", cause.to_string()));

    view! {
        <section class="recipe" aria-label=t("pane.setup")>
            <div class="recipe-head">{menus(comparison, playground)} {recipe::history_buttons(editor)}</div>
            {crate::dropped::notes(editor, Some(setup), import)}
            <div class="recipe-forms">
                <fieldset>
                    {Field::at(editor, "/title").placeholder(t("library.untitled")).area("title bare", t("form.title"), Look::Plain)}
                    {cases(setup, comparison.arrivals, import)}
                    {recipe::system(editor)}
                    {Field::at(editor, "/prompt").placeholder(t("form.prompt-example")).area("prompt", t("form.prompt"), Look::Template)}
                    {recipe::checks(editor)}
                    {steering::advice(setup)}
                    {strategies(setup)}
                    {number("repeats", "1".into(), t("setup.repeats"))}
                    {number("maxCalls", t("form.none"), t("setup.max-calls"))}
                    {number("maxTokens", t("form.none"), t("setup.max-tokens"))}
                    <div class="folds">
                        {fold(t("setup.pace"), set_in(["concurrency", "requestsPerMinute"]), pace.into_any())}
                        {fold(t("setup.variants"), set_in(["models", "prompts"]), variants(editor))}
                    </div>
                    {recipe::settings(editor)}
                </fieldset>
            </div>
            <div class="recipe-foot">
                {recipe::obstacles(editor)}
                <div role="alert">{refusal}</div>
                {forecast(comparison)}
                <div class="estimate">{move || hint(estimate(setup))} {move || consequence(comparison).map(hint)}</div>
                <fieldset class="actions" disabled=comparison.running>
                    {button("primary", Some(Icon::Play), t("action.run"), move || comparison.begin(Sitting::First))}
                </fieldset>
            </div>
        </section>
    }
    .into_any()
}

/// What Run means for the experiment on show.
fn consequence(comparison: Comparison) -> Option<String> {
    let runs = comparison.outline.read().as_ref()?.runs();
    let snapshot = comparison.snapshot.read();
    match comparison.running.get() {
        true => Some(t("setup.one-at-a-time")),
        false => {
            (!snapshot.outlook.is_empty() && snapshot.finished < runs).then(|| t("setup.afresh"))
        }
    }
}

fn menus(comparison: Comparison, playground: RwSignal<Value>) -> AnyView {
    let Comparison { setup, notices, .. } = comparison;
    let take_over = move || setup.adopt(playground.get_untracked(), true);
    let first = (
        entry(
            t("setup.recorded"),
            t("setup.recorded-blurb"),
            Box::new(move || comparison.open(RECORDED.into())),
        ),
        entry(t("setup.playground"), t("setup.playground-blurb"), Box::new(take_over)),
    );
    let open_set = Callback::new(move |id| open_set(setup, notices, id));
    let export = move || export_draft(Draft::new(String::new(), setup.recipe()), notices);
    view! {
        {bundled_menu(t("setup.tasks"), "sets", first.into_any(), open_set)}
        {button("quiet", None, t("action.new-short"), move || setup.adopt(edits::blank(), true))}
        {button("quiet", None, t("action.export"), export)}
    }
    .into_any()
}

fn open_set(setup: Setup, notices: Notices, id: String) {
    spawn_local(async move {
        match examples::set(&id).await {
            Ok(recipe) => setup.adopt(recipe, true),
            Err(cause) => notices.failed(cause, move || open_set(setup, notices, id.clone())),
        }
    });
}

fn cases(setup: Setup, arrivals: Arrivals, import: Callback<Vec<File>>) -> AnyView {
    let count = move || match setup.cases.read().len() {
        0 => t("setup.no-cases"),
        count => {
            Message::new("library.cases").with("count", text::grouped(count as u64)).to_string()
        }
    };
    let contents = move || {
        let recipe = setup.editor.recipe.read();
        let names: Vec<_> =
            recipe.cases[0].vars.keys().take(6).map(|name| format!("{{{{{name}}}}}")).collect();
        let own = recipe.cases[0].checks.iter().map(|check| match check.hidden {
            true => format!("{} ({})", describe::title(check), t("check-form.hidden-badge")),
            false => describe::title(check),
        });
        let own: Vec<_> = own.collect();
        let own = (!own.is_empty())
            .then(|| Message::new("setup.own-checks").with("checks", own.join(", ")));
        let names = Some(names.join(" ")).filter(|names| !names.is_empty());
        names.into_iter().chain(own.map(|own| own.to_string())).map(hint).collect_view()
    };
    let paste = move || arrivals.paste(String::new());
    view! {
        <div class="drop">
            <strong>{count}</strong>
            {contents}
            {hint(t("setup.drop"))}
            <div class="actions">
                {import_button("", t("setup.choose"), import)}
                {button("", None, t("setup.paste"), paste)}
            </div>
            {case_editor::opener(setup)}
        </div>
    }
    .into_any()
}

fn strategies(setup: Setup) -> AnyView {
    let ticked = Memo::new(move |_| setup.settings.read().design.strategies.clone());
    let choose = move |wanted: &dyn Fn(&Strategy) -> bool| {
        let names = Strategy::ALL.iter().filter(|one| wanted(one)).map(|one| one.name());
        setup.editor.set(&setting("strategies"), Some(names.collect()));
    };
    let tick = move |&strategy: &Strategy| {
        let change = move |on| {
            let ticked = ticked.get_untracked();
            choose(&|one| if *one == strategy { on } else { ticked.contains(one) })
        };
        let is_on = Signal::derive(move || ticked.read().contains(&strategy));
        let about = |prefix| t(&format!("{prefix}.{}", strategy.name()));
        view! { <div title=about("strategy-hint")>{checkbox(about("strategy"), is_on, change)}</div> }
    };
    let preset = move |&ablation: &Ablation| {
        let label = t(&format!("ablation.{}", ablation.name()));
        button("link", None, label, move || choose(&|one| ablation.strategies().contains(one)))
    };
    view! {
        <div class="section-head"><h2>{t("setup.strategies")}</h2></div>
        <div class="ticks" role="group" aria-label=t("setup.strategies")>{Strategy::ALL.iter().map(tick).collect_view()}</div>
        {mistakes(setup.editor, "strategies", setting("strategies")).1}
        <div class="presets"><span class="hint">{t("setup.ablations")}</span>{Ablation::ALL.iter().map(preset).collect_view()}</div>
    }
    .into_any()
}

/// Other wordings come only from a file: versions are the way to try one.
fn variants(editor: Editor) -> AnyView {
    let count = move || editor.get(&setting("prompts")).and_then(|all| Some(all.as_array()?.len()));
    let wording = move |at: usize| {
        let (place, label) =
            (setting("prompts").index(at), Message::new("setup.prompt").with("n", at + 2));
        let field = Field::new(editor, place.clone()).codec(Codec::Verbatim).area(
            "",
            label.to_string(),
            Look::Template,
        );
        let remove = move || editor.remove(&place, Message::new("setup.prompt-removed"));
        view! { <div class="beside">{field} {icon_button(Icon::Bin, t("setup.remove-prompt"), remove)}</div> }.into_any()
    };
    view! {
        {recipe::compared_models(editor)}
        {list(move || (0..count().unwrap_or(0)).collect(), wording)}
        {mistakes(editor, "prompts", setting("prompts")).1}
        {hint(t("versions.other-wording"))}
    }
    .into_any()
}

fn estimate(setup: Setup) -> String {
    let (settings, cases) = (setup.settings.read(), setup.cases.read());
    let runs = match settings.design.runs(cases.len().max(1)) {
        Ok(runs) => runs,
        Err(refusal) => return refusal.to_string(),
    };
    let [_, most] = setup::most_calls(&settings.design, &setup.editor.recipe.read(), &cases);
    let cap = settings.pace.calls.map(u64::from).filter(|cap| *cap < most);
    let calls = match cap {
        Some(cap) => Message::new("setup.calls-capped").with("cap", text::grouped(cap)),
        None => Message::new("setup.calls"),
    };
    let calls = calls.with("count", text::grouped(most));
    let (recipe, wordings) = (setup.editor.recipe.read(), settings.design.prompts.len() + 1);
    let (models, connected) = (setup::models(&settings.design, &recipe), t("form.connected-model"));
    let name =
        |one: &Served| if one.model.is_empty() { connected.clone() } else { one.to_string() };
    let names: Vec<_> = models.iter().map(name).collect();
    let facts = [
        Some(t_count("setup.runs", runs)),
        Some(calls.to_string()),
        (models != [Served::default()]).then(|| text::excerpt(&names.join(", "), 120)),
        (wordings > 1).then(|| Message::new("setup.prompts").with("count", wordings).to_string()),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}
