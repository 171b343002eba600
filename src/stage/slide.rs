//! One step of the run at a time, made of the stage's own parts.

use leptos::prelude::*;
use reflexion_core::recipe::{Check, describe};
use reflexion_core::record::{Lesson, Role, Trial};
use reflexion_core::text::Message;
use reflexion_workbench::playback::{self, StepKind};

use super::answer::plain_box;
use super::card::{Branch, Card};
use super::handle::Stage;
use super::parts::{self, part};
use super::{attempt, briefing, caption, diagram, figures, result, retry, scene, trial, work};
use crate::widgets::{Icon, badge, hint};
use crate::{t, t_count};

/// The scoreboard has room for this many trials.
const SCORES: usize = 5;

/// What a step is about, and what helps to understand it.
pub struct Slide {
    pub subject: AnyView,
    pub context: AnyView,
    pub has_room: bool,
}

#[derive(Clone, Copy)]
pub struct Slides(Stage);

impl Slides {
    pub fn new(stage: Stage) -> Self {
        Self(Stage { is_presented: true, ..stage })
    }

    pub fn caption(self) -> String {
        let title = self.0.recipe.read().title.clone();
        match self.0.player.step.get() {
            None if !title.trim().is_empty() => title,
            _ => caption::caption(self.0).to_string(),
        }
    }

    pub fn source(self) -> Option<String> {
        caption::source(self.0.session)
    }

    pub fn diagram(self) -> AnyView {
        diagram::diagram(self.0)
    }

    /// How the latest trials did.
    pub fn scores(self) -> AnyView {
        let (stage, state) = (self.0, self.0.player.state);
        let score = move |trial: &Trial| {
            let unfinished = || ("quiet", Icon::Dots, t("outcome.unfinished"));
            let (tone, icon, said) =
                stage.standing(false, trial).map_or_else(unfinished, figures::look);
            let title = Message::new("trial.title").with("trial", trial.number).to_string();
            view! {
                <li class=tone>
                    <span class="unseen">{title}": "{said}" "</span>
                    <i aria-hidden="true">{trial.number}</i>
                    {icon.view()}
                    <b>{figures::score(trial)}</b>
                </li>
            }
        };
        let latest = move || {
            let trials = &state.read().trials;
            trials[trials.len().saturating_sub(SCORES)..].iter().map(score).collect_view()
        };
        view! { <ul class="scoreboard" aria-label=t("stage.trials")>{latest}</ul> }.into_any()
    }

    /// For the step on show. `asking`: the room is guessing that step's verdict.
    pub fn slide(self, asking: bool) -> Slide {
        let stage = self.0;
        let (player, recipe) = (stage.player, stage.recipe.get());
        let Some(step) = player.step.get() else {
            let description =
                (!recipe.description.is_empty()).then(|| plain_box("about", &recipe.description));
            let context = (description, self.checks()).into_any();
            return Slide { subject: self.task(), context, has_room: false };
        };
        let whole = Branch { state: player.state, playing: true, within: None };
        let card = match step.nested {
            Some((at, inner)) => {
                let branch =
                    Branch { state: stage.loop_state, within: Some((step.trial, at)), ..whole };
                Card::new(stage, branch, inner)
            }
            None => Card::new(stage, whole, step.trial),
        };
        let verdicts = || (attempt::attempt(card), parts::checks(card)).into_any();
        let written = |role, title| parts::written(card, role, title);
        let opens = playback::is_opening(step, &card.trial.read());
        // A prompt that the loop has had a hand in comes before what the actor made of it.
        let is_news = card.number > 1 || !stage.loop_state.read().memory.is_empty();
        let news = (opens && is_news).then(|| briefing::briefing(card));
        let background =
            || opens.then(|| self.earlier(card)).flatten().unwrap_or_else(|| self.given());

        let (subject, context) = match step.kind {
            StepKind::Finish => return self.finish(whole, asking),
            StepKind::Act if scene::has_room(&recipe) && step.nested.is_none() => {
                let subject = (news, work::latest(card, step.kind, trial::card)).into_any();
                return Slide { subject, context: scene::scene(stage), has_room: true };
            }
            StepKind::Tests => (written(Role::Tester, t("self-tests.name")), self.task()),
            StepKind::Attempt => {
                ((news, thoughts(card), attempt::attempt(card)).into_any(), background())
            }
            StepKind::Act | StepKind::Draft | StepKind::Search | StepKind::Plan => {
                ((news, work::latest(card, step.kind, trial::card)).into_any(), background())
            }
            StepKind::Check if asking => {
                ((attempt::attempt(card), question()).into_any(), self.task())
            }
            StepKind::Check => (verdicts(), self.task()),
            StepKind::Reflect => {
                (written(Role::Reflector, t("trial.reflection")), parts::checks(card))
            }
            StepKind::Remember => {
                let summary = move || {
                    (!player.settled.get())
                        .then(|| parts::written(card, Role::Memory, t("trial.summary")))
                };
                (
                    (summary, self.notes()).into_any(),
                    (parts::pitfalls(card), self.task()).into_any(),
                )
            }
            StepKind::Advise => (parts::advice(card), parts::checks(card)),
        };
        let context = match step.kind {
            StepKind::Reflect | StepKind::Advise => context,
            _ if step.nested.is_some() => {
                work::latest(Card::new(stage, whole, step.trial), StepKind::Plan, trial::card)
            }
            _ if recipe.strategy.branches() => scene::scene(stage),
            _ => context,
        };
        Slide { subject, context, has_room: false }
    }

    fn finish(self, whole: Branch, asking: bool) -> Slide {
        let Stage { session, recipe, .. } = self.0;
        let state = whole.state;
        let chosen = Memo::new(move |_| state.read().chosen);
        let ending = move || {
            let state = state.read();
            state.finished.then(|| {
                view! {
                    <div class="ending">
                        {result::outcome_badge(Some(state.told_outcome()), state.hidden_passed())}
                        <p>{result::explanation(&state, session.task.read().as_ref())}</p>
                    </div>
                }
            })
        };
        let answer = move || {
            let card = Card::new(self.0, whole, chosen.get()?);
            Some((attempt::attempt(card), parts::hidden_checks(card)))
        };
        let cost = move || {
            let state = state.read();
            let tokens = Message::new("prompt.total").with("n", figures::tokens(&state));
            let (trials, calls) = (state.trials.len(), state.calls().count());
            let figures = [
                t_count("present.trials", trials),
                t_count("fork.calls", calls),
                tokens.to_string(),
            ];
            view! { <ul class="spent">{figures.map(|figure| view! { <li>{figure}</li> })}</ul> }
        };
        let context = match recipe.read().strategy {
            _ if asking => self.task(),
            strategy if strategy.branches() => scene::scene(self.0),
            _ => part("finish", t("present.cost"), ().into_any(), cost.into_any()),
        };
        let retried = self
            .0
            .controls
            .filter(|_| !asking)
            .map(|it| retry::ending(self.0, it.retry.get_value()));
        Slide {
            subject: (ending, answer, asking.then(question)).into_any(),
            context: (context, retried).into_any(),
            has_room: false,
        }
    }

    fn task(self) -> AnyView {
        let task = self.0.session.task.get().map(|task| task.prompt).unwrap_or_default();
        part("finish", t("diagram.task"), ().into_any(), plain_box("about", task.trim()))
    }

    /// The names of the checks, which give no rule away.
    fn checks(self) -> AnyView {
        let task = self.0.session.task.get();
        let checks = task.map(|task| task.visible).unwrap_or_default();
        let name = |check: &Check| badge("evaluator", None, describe::title(check));
        let names =
            view! { <div class="check-names">{checks.iter().map(name).collect_view()}</div> };
        part("evaluator", t("form.checks"), ().into_any(), names.into_any())
    }

    /// What the checks said of the trial that `card` follows.
    fn earlier(self, card: Card) -> Option<AnyView> {
        let number = card.before.get().filter(|it| !it.verdicts.is_empty())?.number;
        let title = Message::new("briefing.earlier").with("trial", number).to_string();
        let checks = parts::checks(Card::new(self.0, card.branch, number));
        Some(view! { <h2 class="earlier">{title}</h2> {checks} }.into_any())
    }

    /// What the actor has to go on: its lessons, or else the task.
    fn given(self) -> AnyView {
        if self.0.loop_state.read().memory.is_empty() { self.task() } else { self.notes() }
    }

    /// The newest lesson comes first, since there may be no room for the rest.
    fn notes(self) -> AnyView {
        let note = |lesson: &Lesson| {
            let trial = (lesson.trial > 0).then(|| view! { <b>{lesson.trial}</b> });
            view! { <li>{trial}<span dir="auto">{lesson.text.clone()}</span></li> }
        };
        let lessons = move || self.0.loop_state.read().memory.iter().rev().map(note).collect_view();
        let notes = view! { <ul class="lessons">{lessons}</ul> }.into_any();
        part("memory", t("role.memory"), hint(t("memory.purpose")), notes)
    }

    /// What the step brought, for those who do not see it.
    pub fn gist(self) -> String {
        let Stage { player, loop_state, .. } = self.0;
        let step = player.step.get().filter(|_| player.settled.get());
        step.map(|step| playback::gist(&loop_state.read(), step)).unwrap_or_default()
    }
}

/// A chain of thought, which a card folds away.
fn thoughts(Card { trial, .. }: Card) -> AnyView {
    let shown = move || {
        let attempt = trial.read().attempt.clone().filter(|it| !it.thoughts.is_empty())?;
        Some(part(
            "actor",
            t("trial.thoughts"),
            ().into_any(),
            plain_box("about", &attempt.thoughts),
        ))
    };
    shown.into_any()
}

fn question() -> AnyView {
    view! {
        <div class="guess">
            {badge("good", Some(Icon::Tick), t("present.pass"))}
            <b aria-hidden="true">"?"</b>
            {badge("bad", Some(Icon::Cross), t("present.fail"))}
        </div>
    }
    .into_any()
}
