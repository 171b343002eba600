//! The mistakes that take time to find, and so wait for a pause in typing or for Run.

use std::ops::Range;

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_browser::{PageClock, catalogue};
use reflexion_core::Clock;
use reflexion_core::recipe::{Check, Place, Problem, Recipe, Vars, template};

use super::document::{Editor, FEW_CASES, has_many_cases};
use crate::browser::workers::jobs;
use crate::focus;

const PAUSE_MS: u32 = 250;
/// Enough to act on.
const MAX_SURVEYED: usize = 50;

impl Editor {
    /// The recipe, if it can run, once all that was typed has been read and compiled.
    pub async fn runnable(self) -> Option<Recipe> {
        focus::commit_field();
        self.read_yaml().await;
        self.lint().await;
        self.insisted.set(true);
        let words = catalogue::load_for_model(self.recipe.with_untracked(|it| it.language)).await;
        words.map_err(|cause| self.notices.error(cause)).ok()?;
        let mut found = Vec::new();
        self.unseen_cases().for_each(|cases| self.survey(cases, &mut found));
        self.surveyed.set(found);
        untrack(|| {
            (self.problems.read().is_empty() && self.yaml_error().is_none())
                .then(|| self.recipe.get())
        })
    }

    pub(super) fn lint_after_edits(self) {
        let edits = StoredValue::new(0u32);
        Effect::new(move || {
            self.document.track();
            self.case.track();
            // Until something is edited, the worker need not even be downloaded.
            if self.draft_id.read().is_some()
                || self.comparing && !self.recipe.read().checks.is_empty()
                || !self.tagged().is_empty()
            {
                edits.update_value(|count| *count += 1);
                let edit = edits.get_value();
                spawn_local(async move {
                    PageClock.sleep(PAUSE_MS).await;
                    if edits.get_value() == edit {
                        self.lint().await;
                    }
                });
            }
        });
    }

    /// Compiles the schemas, patterns and templates of the case on show.
    async fn lint(self) {
        let (checks, mut problems) = (self.filled_checks(), Vec::new());
        for (place, check) in &checks {
            let message = jobs::lint(check.clone()).await;
            let message = message.filter(|message| !jobs::is_unavailable(message));
            problems.extend(message.map(|message| Problem { place: place.key("value"), message }));
        }
        let tagged = self.tagged();
        for (place, text, vars) in tagged.clone() {
            let message = jobs::fill(text, vars).await.err();
            let message = message.filter(|message| !jobs::is_unavailable(message));
            problems.extend(message.map(|message| Problem { place, message }));
        }
        if self.filled_checks() == checks && self.tagged() == tagged {
            self.linted.set(problems);
        }
    }

    /// The texts that only a worker can fill in, each with what it reads of the case on show.
    fn tagged(self) -> Vec<(Place, String, Vars)> {
        let (case, recipe) = (self.case.get_untracked(), self.recipe.read_untracked());
        let mut texts = recipe.wordings();
        texts.retain(|(_, text)| template::has_logic(text));
        let vars = &recipe.cases[case].vars;
        let job = |(place, text): (Place, &str)| (place, text.into(), template::given(text, vars));
        texts.into_iter().map(job).collect()
    }

    fn filled_checks(self) -> Vec<(Place, Check)> {
        let (case, recipe) = (self.case.get_untracked(), self.recipe.read_untracked());
        let checks = recipe.placed_checks(case).into_iter();
        let filled =
            |check: &Check| check.filled(&recipe.cases[case].vars).in_language(recipe.language);
        checks.map(|(place, check)| (place, filled(check))).collect()
    }

    /// Goes through the cases that are not on show, a few between two frames, and only after an edit
    /// that can have broken or mended one.
    pub(super) fn survey_after_edits(self) {
        let rounds = StoredValue::new(0u32);
        let asked = Memo::new(move |_| {
            let case = self.case.get();
            self.document
                .with(|it| has_many_cases(it).then(|| (Recipe::demands_on_cases(it), case)))
        });
        Effect::new(move || {
            self.other_cases.track();
            rounds.update_value(|count| *count += 1);
            self.surveyed.set(Vec::new());
            if asked.read().is_some() {
                let round = rounds.get_value();
                spawn_local(self.survey_while(move || rounds.get_value() == round));
            }
        });
    }

    async fn survey_while(self, is_current: impl Fn() -> bool) {
        let mut found = Vec::new();
        PageClock.sleep(PAUSE_MS).await;
        let mut began = PageClock.now();
        for cases in self.unseen_cases() {
            if PageClock.now() - began > 8.0 {
                PageClock.sleep(0).await;
                began = PageClock.now();
            }
            if !is_current() {
                return;
            }
            self.survey(cases, &mut found);
        }
        self.surveyed.set(found);
    }

    /// In short stretches. A recipe of few cases has none, since all of it is read at each edit.
    fn unseen_cases(self) -> impl Iterator<Item = Range<usize>> {
        let (shown, count) = (self.case.get_untracked(), self.recipe.read_untracked().cases.len());
        let sides = [0..shown, shown + 1..count].into_iter().filter(move |_| count > FEW_CASES);
        sides.flat_map(|side| {
            side.clone().step_by(FEW_CASES).map(move |first| first..side.end.min(first + FEW_CASES))
        })
    }

    fn survey(self, cases: Range<usize>, found: &mut Vec<Problem>) {
        if found.len() >= MAX_SURVEYED {
            return;
        }
        let recipe = self.recipe.read_untracked();
        for problem in recipe.problems_in(&self.document.read_untracked(), cases) {
            if found.iter().all(|earlier| earlier.place != problem.place) {
                found.push(problem);
            }
        }
    }
}
