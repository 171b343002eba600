//! The run, as far as playback has come.

mod answer;
mod attempt;
mod chart;
mod diagram;
mod fork;
mod memory;
mod parts;
mod prompt;
mod reply;
mod result;
mod scene;
mod slide;
mod transport;
mod trial;
mod turn;
mod unsent;
mod verdicts;
mod watch;
mod work;

use leptos::prelude::*;
use reflexion_core::recipe::{Named, Recipe};
use reflexion_core::record::{Call, RunState};
use reflexion_core::text::Message;
use reflexion_workbench::playback;

use super::state::{App, Origin, Route, app};
use super::widgets::{Icon, button, list, note};
use super::{t, t_count};
pub use answer::answer_box;
pub use result::outcome_badge;
pub use slide::{Slide, Slides};
pub use transport::transport;
pub use turn::FirstScores;
pub use verdicts::verdict_list;

/// With more trials than this, the browser lays out only the cards that are in sight.
const LONG_RUN: usize = 8;

/// What the parts of the stage share.
#[derive(Clone, Copy)]
struct Stage {
    app: App,
    /// The run's own recipe, or the one being edited while there is no run.
    recipe: Memo<Recipe>,
    /// The recipe and the state of the loop that is turning: the run's, or that of a plan's step.
    loop_recipe: Memo<Recipe>,
    loop_state: Memo<RunState>,
    /// The call whose prompt is open.
    inspected: RwSignal<Option<Call>>,
    watcher: watch::Watcher,
}

impl Stage {
    fn new(app: App) -> Self {
        let recipe = Memo::new(move |_| match app.session.header.read().as_ref() {
            Some(header) => header.recipe.clone(),
            None => app.editor.recipe.read().resolved(app.editor.case.get()),
        });
        let within = Memo::new(move |_| {
            app.player.step.get().and_then(|step| Some((step.trial, step.nested?.0)))
        });
        let loop_recipe = Memo::new(move |_| match within.read().is_some() {
            true => recipe.read().for_step(""),
            false => recipe.get(),
        });
        let loop_state = Memo::new(move |_| {
            let state = app.player.state.read();
            within
                .get()
                .and_then(|(trial, step)| state.step_run(trial, step))
                .unwrap_or(&state)
                .clone()
        });
        let watcher = watch::Watcher::new(app);
        Self { app, recipe, loop_recipe, loop_state, inspected: RwSignal::new(None), watcher }
    }
}

pub fn stage() -> AnyView {
    let stage = Stage::new(app());
    let Stage { app, recipe, .. } = stage;
    let caption = Memo::new(move |_| caption(stage).to_string());
    let begun = Memo::new(move |_| app.player.state.read().trials.len() as u32);
    let is_long = Memo::new(move |_| app.session.whole.read().trials.len() > LONG_RUN);
    let run = Memo::new(move |_| app.session.id());
    // The branches appear once playback has come to the trial in which they part.
    let parting = Memo::new(move |_| {
        let fork = app.session.header.read().as_ref()?.fork.clone()?;
        (begun.get() >= fork.trial).then(|| (run.get(), fork.edit, fork.trial))
    });
    let cards = move || {
        let shared = parting.read().as_ref().map_or(begun.get(), |(.., trial)| trial - 1);
        (1..=shared).map(|number| (run.get(), number)).collect()
    };
    let branch = trial::Branch { state: app.player.state, playing: true, within: None };

    view! {
        <section class="stage" class:long=is_long aria-label=t("pane.run")>
            {move || way_back(app)}
            {super::share::exercise(app)}
            {move || mismatch(app)}
            <div class="overview">
                <div class="loop card">
                    <div class="loop-head">
                        <h2 class="caption" aria-live="polite" aria-atomic="true">{caption}</h2>
                        <p class="source">{move || source(app)}</p>
                    </div>
                    {diagram::diagram(stage)}
                </div>
                {memory::panel(stage)}
            </div>
            {download(app)}
            {result::banner(stage)}
            <div class="floor">
                {scene::scene(stage)}
                <div class="trials" class:of-code=move || recipe.read().answer_language(0).is_some() tabindex="0" role="group" aria-label=t("stage.trials")>
                    {list(cards, move |(_, number)| trial::card(stage, branch, number))}
                    {move || match parting.get() {
                        Some((_, edit, trial)) => fork::branches(stage, edit, trial),
                        None => upcoming(stage, begun),
                    }}
                </div>
            </div>
            {prompt::dialog(stage)}
            {fork::dialog(stage)}
        </section>
    }
    .into_any()
}

fn caption(Stage { app, recipe, .. }: Stage) -> Message {
    let player = app.player;
    match player.step.get() {
        _ if player.is_stranded() => Message::new("story.interrupted"),
        Some(step) => {
            playback::caption(&recipe.read(), &player.state.read(), step, player.settled.get())
        }
        None if app.session.running.get() => Message::new("story.starting"),
        None if app.session.header.read().is_some() => Message::new("story.ready"),
        None => Message::new("story.empty"),
    }
}

/// Where the run came from: the model, the date and, for a recording, how it was picked.
fn source(app: App) -> Option<String> {
    let date = reflexion_core::text::date::day(&app.session.header.read().as_ref()?.created);
    let models = app.session.whole.read().models().join(", ");
    let mut facts = match app.session.origin.get() {
        Origin::Recording(runs) => {
            vec![t("source.recording"), models, date, t_count("source.chosen", runs as usize)]
        }
        Origin::Library if app.session.running.get() => vec![t("source.live"), models],
        Origin::HandIn => vec![models, date],
        Origin::Library => vec![t("source.run"), models, date],
        Origin::Experiment { recorded: true } => {
            vec![t("source.recorded-comparison"), models, date]
        }
        Origin::Experiment { recorded: false } => vec![t("source.comparison"), models, date],
    };
    facts.retain(|fact| !fact.is_empty());
    Some(facts.join(" · "))
}

fn way_back(app: App) -> Option<AnyView> {
    let back = move || {
        button("quiet add", Some(Icon::Left), t("action.back-to-compare"), move || {
            app.go_to(Route::Compare)
        })
    };
    matches!(app.session.origin.get(), Origin::Experiment { .. }).then(back)
}

/// Says so when the run on the stage is not a run of what the forms show.
fn mismatch(app: App) -> Option<AnyView> {
    let (header, editor) = (app.session.header.get()?, app.editor);
    let sound = editor.problems.read().is_empty();
    let matches = |case| sound && editor.recipe.read().runs_like(case, &header.recipe);
    // A hand-in's brief says whose run it is.
    if matches(editor.case.get()) || app.session.origin.get() == Origin::HandIn {
        return None;
    }
    let (case, example) = (header.case, editor.example.get());
    let (text, remedy) = match (app.session.origin.get(), example) {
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
            Some(button("link", None, t("stale.restore"), move || app.open_example(id.clone()))),
        ),
        _ => (t("stale.run"), None),
    };
    Some(view! { <div class="stale" role="status">{note("warn", text)} {remedy}</div> }.into_any())
}

/// Python's download, while it lasts.
pub fn download(app: App) -> AnyView {
    let under_way = Memo::new(move |_| app.download.read().is_some());
    let bytes = move || app.download.get().unwrap_or((0, 1));
    let label = move || {
        let megabytes = |bytes: u32| (bytes + 500_000) / 1_000_000;
        let message = Message::new("download.python").with("done", megabytes(bytes().0));
        message.with("total", megabytes(bytes().1)).to_string()
    };
    let bar = move || view! { <label class="download hint">{label}<progress value=move || bytes().0 max=move || bytes().1 /></label> };
    (move || under_way.get().then(bar)).into_any()
}

/// The place of the next trial.
fn upcoming(Stage { app, recipe, .. }: Stage, begun: Memo<u32>) -> AnyView {
    let next = Memo::new(move |_| {
        let state = app.player.state.read();
        let passed =
            state.trials.last().and_then(|trial| trial.score).is_some_and(|score| score.passed);
        let over = state.halt.is_some() || passed && !recipe.read().strategy.is_blind();
        (!over && begun.get() < recipe.read().trial_limit()).then(|| begun.get() + 1)
    });
    let invitation = move || match (app.session.header.read().is_some(), app.session.running.get())
    {
        (_, true) => None,
        (true, _) => Some(button("primary", Some(Icon::Play), t("action.watch"), move || {
            app.player.toggle()
        })),
        // An exercise's brief says what to do.
        (false, _) if recipe.read().exercise.is_some() => None,
        (false, _) => Some(view! { <p>{t("stage.how-to-start")}</p> }.into_any()),
    };
    let card = move |number: u32| {
        let task = move || Some(recipe.read().task(0).prompt).filter(|task| !task.is_empty());
        let body = match number {
            1 => view! {
                {move || task().map(|task| view! { <blockquote class="task">{task}</blockquote> })}
                {invitation}
            }
            .into_any(),
            _ => {
                view! { <p>{move || t(&format!("upcoming.{}", recipe.read().strategy.name()))}</p> }
                    .into_any()
            }
        };
        view! {
            <div class="upcoming" class:first=number == 1>
                <h3>{Message::new("trial.title").with("trial", number).to_string()}</h3>
                {body}
            </div>
        }
    };
    (move || next.get().map(card)).into_any()
}
