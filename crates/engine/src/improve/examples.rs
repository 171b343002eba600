//! Learning cases as example turns. A right answer is built from a case's labels and verified by its
//! checks, or else is one that the model gave. Neither takes a call.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Map, Value};

use super::Move;
use super::refusals::{overlap, words};
use super::search::Search;
use super::study::{Studied, answer_of, checks, plain, slot_of};
use super::tuning::*;
use crate::compare::failures::Kind;
use reflexion_core::improve::{Additions, Decision, Example, Fault, Mark, Purpose};
use reflexion_core::recipe::{Named, Rule, json, split_list};

/// By case and built answer: whether it passes.
pub(super) type Verified = HashMap<(usize, String), bool>;

struct Draft {
    example: Example,
    is_built: bool,
}

impl Search<'_> {
    /// How the input is put: its words, without numbers and without those that the answer repeats.
    fn wording(&self, example: &Example) -> String {
        let input = self.study.case(example.case).map_or("", |it| &it.shown);
        let (mut asked, answer) = (words(input), BTreeSet::from_iter(words(&example.answer)));
        asked.retain(|word| !word.contains(char::is_numeric) && !answer.contains(word));
        asked.join(" ")
    }

    pub fn has_tried_examples(&self) -> bool {
        let mut steps = self.steps(Purpose::Examples).chain(self.steps(Purpose::ExamplesAlone));
        steps.any(|step| step.decision != Some(Decision::Abandoned))
    }

    /// Whether calls are to be held back for them.
    pub fn has_examples_to_try(&self) -> bool {
        if !self.study.takes_examples || self.has_tried_examples() {
            return false;
        }
        let written = self.objects_written();
        self.study.cases.iter().take(MOST_SURVEYED).any(|it| !self.drafts(it, &written).is_empty())
    }

    /// Answers that lack even the form, such as prose in place of a label, hide what else is wrong.
    /// Examples are the surest cure for that, so they come first, and rules are written on top.
    pub fn examples_first(&self) -> Option<Move> {
        let is_formless = |Fault { cause, got, .. }: &Fault| {
            let labels = self.study.labels.get(&slot_of(cause)).filter(|_| cause.field.is_none());
            let labels = labels.filter(|_| cause.label.is_none());
            cause.check.is_empty()
                || cause.kind == Kind::Unreadable.name()
                || labels.is_some_and(|all| all.iter().all(|label| plain(label) != plain(got)))
        };
        let marks = self.state.steps.is_empty().then(|| self.state.marks.values())?;
        let formless = marks.filter(|mark| mark.faults.iter().any(is_formless)).count();
        (formless >= FORMLESS && 2 * formless > self.state.marks.len())
            .then(|| self.next_examples())?
    }

    /// Straight after they were tried with the rules.
    pub fn examples_alone(&self) -> Option<Move> {
        let step = self.state.steps.last().filter(|step| step.purpose == Purpose::Examples)?;
        (self.left() > 0).then_some(self.alone(self.state.prompt(step.prompt?).examples.clone()))
    }

    /// With no rule but the person's own.
    fn alone(&self, examples: Vec<Example>) -> Move {
        let mut rules = self.state.prompt(self.state.kept).rules.clone();
        rules.retain(|rule| self.state.is_persons(rule));
        self.challenge(Purpose::ExamplesAlone, Additions { rules, examples })
    }

    /// With the rules, if there are any.
    pub fn next_examples(&self) -> Option<Move> {
        let (state, kept) = (self.state, self.state.prompt(self.state.kept));
        if self.has_tried_examples() || self.left() < LEAST_PAIRS.min(self.choosing.len()) {
            return None;
        }
        let examples = match self.choose() {
            Ok(examples) => Some(examples).filter(|examples| !examples.is_empty())?,
            Err(Example { case, answer, .. }) => return Some(Move::Verify(case, answer)),
        };
        // Rules that were ahead, but not by enough, get another chance beside the examples.
        let last = self.steps(Purpose::Confirm).next_back();
        let ahead = last.filter(|it| {
            it.decision == Some(Decision::Dropped) && it.tally.gain > 0.0 && it.from == state.kept
        });
        let rules = ahead
            .and_then(|it| it.prompt)
            .map_or(kept, |prompt| state.prompt(prompt))
            .rules
            .clone();
        Some(match rules.iter().all(|rule| state.is_persons(rule)) {
            true => self.alone(examples),
            false => self.challenge(Purpose::Examples, Additions { rules, examples }),
        })
    }

    fn marks(&self, case: usize) -> impl Iterator<Item = &Mark> {
        (0..self.state.prompts.len()).filter_map(move |prompt| self.state.mark(prompt, case))
    }

    /// Short ones that between them show the most. `Err` is one that has to be verified first.
    fn choose(&self) -> Result<Vec<Example>, Example> {
        let verdict = |it: &Example| self.verified.get(&(it.case, it.answer.clone())).copied();
        let cases =
            self.study.cases.iter().take(MOST_SURVEYED).filter(|_| self.study.takes_examples);
        let written = self.objects_written();
        let mut drafts: Vec<_> = cases
            .filter_map(|studied| {
                let is_sound = |it: &Draft| !it.is_built || verdict(&it.example) != Some(false);
                Some((
                    self.drafts(studied, &written).into_iter().find(is_sound)?,
                    self.lessons(studied),
                ))
            })
            .collect();

        let (mut chosen, mut shown) = (Vec::new(), HashMap::<String, i32>::new());
        while chosen.len() < EXAMPLES && !drafts.is_empty() {
            let worth = |(draft, lessons): &(Draft, Vec<(String, f64)>)| {
                let news = lessons
                    .iter()
                    .map(|(it, worth)| worth * SHOWN_AGAIN.powi(*shown.get(it).unwrap_or(&0)));
                let own = self.wording(&draft.example);
                let is_alike =
                    chosen.iter().any(|it| overlap(&self.wording(it), &own) > WORDED_ALIKE);
                let share = if is_alike { ALIKE_WORTH } else { 1.0 };
                share * (1.0 + news.sum::<f64>()) / (draft.example.bytes() as f64).sqrt()
            };
            let worths = Vec::from_iter(drafts.iter().map(worth));
            let best = (0..drafts.len()).min_by(|a, b| worths[*b].total_cmp(&worths[*a]));
            let (Draft { example, is_built }, lessons) = drafts.remove(best.unwrap_or(0));
            if is_built && verdict(&example).is_none() {
                return Err(example);
            }
            lessons.into_iter().for_each(|(lesson, _)| *shown.entry(lesson).or_default() += 1);
            chosen.push(example);
        }
        Ok(chosen)
    }

    /// What `studied` would show as an example, each with its worth.
    fn lessons(&self, studied: &Studied) -> Vec<(String, f64)> {
        let mut lessons = Vec::new();
        for fault in self.marks(studied.case).flat_map(|mark| &mark.faults) {
            let lesson = (format!("{:?}", fault.cause), 2.0);
            lessons.extend((!lessons.contains(&lesson)).then_some(lesson));
        }
        let input = plain(&studied.input);
        for (slot, value) in &studied.expected {
            let faults = || {
                self.study.cases.iter().flat_map(|it| self.marks(it.case)).flat_map(|it| &it.faults)
            };
            let worth =
                if faults().any(|fault| slot_of(&fault.cause) == *slot) { 1.0 } else { 0.3 };
            let (kind, more) = match plain(value) {
                label if self.study.labels.contains_key(slot) => (format!("label {label}"), 4.0),
                value if value.is_empty() => ("nothing".to_owned(), 2.0),
                // A value that cannot be copied from the input shows a convention.
                value if !input.contains(&value) => ("derived".to_owned(), 2.0),
                _ => ("copied".to_owned(), 1.0),
            };
            lessons.push((format!("{slot:?} {kind}"), worth * more));
        }
        lessons
    }

    /// The better first.
    fn drafts(&self, studied: &Studied, written: &[Map<String, Value>]) -> Vec<Draft> {
        let solved = self.marks(studied.case).filter(|mark| mark.solved).map(|it| it.answer.trim());
        let solved = solved.min_by_key(|answer| answer.len()).map(|it| (it.to_owned(), false));
        let answers = self.built(studied, written).map(|it| (it, true)).into_iter().chain(solved);
        let question = &studied.task.prompt;
        let is_there = studied.task.turns.iter().any(|turn| turn.content == *question);
        let drafts = answers.map(|(answer, is_built)| Draft {
            example: Example { case: studied.case, question: question.clone(), answer },
            is_built,
        });
        let fits =
            |it: &Draft| !it.example.answer.is_empty() && it.example.bytes() <= LONGEST_EXAMPLE;
        drafts.filter(|draft| fits(draft) && !is_there && !question.is_empty()).collect()
    }

    fn built(&self, studied: &Studied, written: &[Map<String, Value>]) -> Option<String> {
        let checks: Vec<_> = checks(&studied.task).collect();
        // A judge would have to be paid to verify it.
        if checks.iter().any(|check| check.kind.takes_rubric()) {
            return None;
        }
        for check in checks.iter().filter(|check| !check.negated) {
            if let Ok(Rule::Fields(labels)) = check.rule() {
                return self.built_object(studied, labels, written);
            }
        }
        let whole = checks.iter().find_map(|check| answer_of(check));
        let label = studied.expected.iter().find(|(slot, _)| self.study.labels.contains_key(slot));
        let answer =
            whole.or(label.filter(|_| checks.len() == 1).map(|(_, label)| label.clone()))?;
        Some(answer.trim().to_owned())
    }

    /// The labels may be for only some of the fields, and an example must not teach the model to leave
    /// out the rest. Those then come from its own answer to the case.
    fn built_object(
        &self,
        studied: &Studied,
        labels: Map<String, Value>,
        written: &[Map<String, Value>],
    ) -> Option<String> {
        // The person's own examples may be all that names a field.
        let turns = self.study.recipe.messages.iter().map(|turn| turn.content.as_str());
        let instructions = plain(&String::from_iter(turns.chain([&*self.study.instructions])));
        let is_labelled = |key: &str| labels.keys().any(|path| path.split('.').next() == Some(key));
        let is_wanted = |key: &str| is_labelled(key) || instructions.contains(&plain(key));
        let is_partial = labels.keys().any(|path| path.contains('.'))
            || written.iter().flat_map(Map::keys).any(|key| is_wanted(key) && !is_labelled(key));
        let mut object = if is_partial { self.object_written(studied.case)? } else { Map::new() };
        object.retain(|key, _| is_wanted(key));

        let mut object = Value::Object(object);
        for (path, label) in &labels {
            let mut place = &mut object;
            for key in path.split('.') {
                if !place.is_object() {
                    *place = Map::new().into();
                }
                place = &mut place[key];
            }
            *place = label
                .as_str()
                .map_or_else(|| label.clone(), |text| self.typed(path, text.trim(), written));
        }
        Some(object.to_string())
    }

    /// A spreadsheet has only text, and any type that it spells passes. So the type is the one that
    /// all the field's labels spell, unless the model has shown another.
    fn typed(&self, path: &str, text: &str, written: &[Map<String, Value>]) -> Value {
        let spelled = |text: &str| json::parse(text).ok().filter(|value| !value.is_string());
        let pointer = format!("/{}", path.replace('.', "/"));
        let given: Vec<_> = written
            .iter()
            .filter_map(|it| Value::from(it.clone()).pointer(&pointer).cloned())
            .collect();
        let labels = self.study.cases.iter().flat_map(|it| &it.expected);
        let mut labels = labels.filter(|((_, field), label)| {
            field.as_deref() == Some(path) && !label.trim().is_empty()
        });
        let is_text = given.iter().any(|value| value.as_str().and_then(spelled).is_some())
            || labels.any(|(_, label)| spelled(label).is_none());
        match spelled(text) {
            _ if text.is_empty() => Value::Null,
            Some(value) if !is_text => value,
            None if given.iter().any(Value::is_array) => split_list(text).into(),
            _ => text.into(),
        }
    }

    fn objects_written(&self) -> Vec<Map<String, Value>> {
        self.study.cases.iter().filter_map(|it| self.object_written(it.case)).collect()
    }

    /// The object in the model's best answer to `case`.
    fn object_written(&self, case: usize) -> Option<Map<String, Value>> {
        let answer = &self.marks(case).max_by(|a, b| a.score.total_cmp(&b.score))?.answer;
        json::parse(answer.get(answer.find('{')?..=answer.rfind('}')?)?).ok()?.as_object().cloned()
    }
}
