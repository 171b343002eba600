//! An Improve at one moment: the fold of its events. The engine and the views both read this.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::*;
use crate::record::Role;
use crate::text::Message;

/// The position of the recipe's own prompt among [`State::prompts`].
pub const START: usize = 0;

/// A case that brings on a pause every time is at fault itself in the end.
const MOST_EXCUSES: u32 = 8;

static NOTHING: Additions = Additions { rules: Vec::new(), examples: Vec::new() };

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    /// Every prompt that has been tried, once, in order. Use [`State::prompt`].
    pub prompts: Vec<Additions>,
    /// The best prompt that the choosing part has confirmed, or the person's. It is the result.
    pub kept: usize,
    /// The prompt so far: `kept`, with the rules that are promising but not yet confirmed.
    pub working: usize,
    /// In order. Only the last can be without a decision.
    pub steps: Vec<Step>,
    /// By prompt and case.
    pub marks: BTreeMap<(usize, usize), Arc<Mark>>,
    /// By prompt and case: how often it ended in an error.
    pub errors: BTreeMap<(usize, usize), u32>,
    /// Those that have done so since the last answer, and how often a pause has excused each.
    pub just_failed: Vec<(usize, usize)>,
    pub excused: BTreeMap<(usize, usize), u32>,
    pub last_error: Option<Message>,
    /// The requests that were sent, the cap on them, and the saved replies that stood in for others.
    pub calls: u32,
    pub max_calls: u32,
    pub reused: u32,
    /// Whose request is under way.
    pub calling: Option<Role>,
    /// Why it cannot go on, if the log ends on a pause.
    pub pause: Option<Message>,
    /// Set once the search is over.
    pub stop: Option<Stop>,
    /// The sealed part is being run.
    pub is_testing: bool,
    /// One for each time that the sealed part was run.
    pub endings: Vec<Arc<Ending>>,
    pub elapsed_ms: u32,
    /// The replies that were paid for since the last answer or rule.
    pub loose_replies: u32,
    /// The first errors since the last answer or pause, and the outages since the last reply.
    pub errors_in_a_row: u32,
    pub outages_in_a_row: u32,
}

/// One thing that was tried.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub purpose: Purpose,
    /// For a `Rule`: its failures, and the rule that nearly mended them before.
    pub group: Option<Arc<Group>>,
    pub near_miss: Option<String>,
    /// What the proposer or the person wrote.
    pub rule: Option<String>,
    pub refusal: Option<Message>,
    /// The prompt that it started from, and once its trial has begun the one that it tries.
    /// [`State::change`] gives the difference.
    pub from: usize,
    pub prompt: Option<usize>,
    /// The cases that it may be tried on. A trial that is settled early leaves some out.
    pub pairs: Vec<Pair>,
    /// So far, and the cases that it counts. Later steps may run those that this one left out.
    pub tally: Tally,
    pub counted: Vec<usize>,
    pub decision: Option<Decision>,
    pub clean: bool,
}

impl Step {
    fn new(purpose: Purpose, from: usize) -> Self {
        let (group, near_miss, rule, refusal, prompt, pairs, tally, decision, clean) =
            Default::default();
        Self {
            purpose,
            group,
            near_miss,
            rule,
            refusal,
            from,
            prompt,
            pairs,
            tally,
            counted: Vec::new(),
            decision,
            clean,
        }
    }
}

impl State {
    /// After `events`, which may be any start of an Improve's log.
    pub fn of(plan: &Plan, events: &[Event]) -> Self {
        let (prompts, max_calls) = (vec![Additions::default()], plan.outlook.max_calls);
        let mut state = Self { prompts, max_calls, ..Self::default() };
        events.iter().for_each(|event| state.apply(event));
        state
    }

    pub fn apply(&mut self, event: &Event) {
        (self.elapsed_ms, self.pause, self.calling) = (event.at, None, None);
        match event.what.clone() {
            Happening::Sent { role } => (self.calls, self.calling) = (self.calls + 1, Some(role)),
            Happening::Replied { reused: true, .. } => self.reused += 1,
            Happening::Replied { .. } => {
                (self.loose_replies, self.outages_in_a_row) = (self.loose_replies + 1, 0);
            }
            Happening::Answered { prompt, case, mark } => {
                self.marks.insert((prompt, case), mark);
                self.just_failed.clear();
                (self.loose_replies, self.errors_in_a_row) = (0, 0);
                self.count();
            }
            Happening::Failed { tried, cause, outage } => {
                // Cases that failed before are tried again last, so they come in a row by design.
                let is_new = tried.is_none_or(|tried| !self.errors.contains_key(&tried));
                tried.into_iter().for_each(|tried| *self.errors.entry(tried).or_default() += 1);
                self.just_failed.extend(tried);
                (self.last_error, self.loose_replies) = (Some(cause), 0);
                self.errors_in_a_row += u32::from(is_new);
                self.outages_in_a_row += u32::from(outage);
            }
            Happening::Picked { group, near_miss } => {
                let step = Step::new(Purpose::Rule, self.working);
                self.steps.push(Step { group: Some(group), near_miss, ..step });
            }
            Happening::Written { rule } => {
                self.loose_replies = 0;
                self.change_open(|step| step.rule = Some(rule));
            }
            Happening::Refused { why } => {
                self.loose_replies = 0;
                self.change_open(|it| {
                    (it.refusal, it.decision) = (Some(why), Some(Decision::Refused))
                });
            }
            Happening::Began { purpose, prompt, pairs } => self.begin(purpose, prompt, pairs),
            Happening::Judged { decision, clean } => self.judge(decision, clean),
            Happening::Concluded { stop } => (self.stop, self.is_testing) = (Some(stop), true),
            Happening::Ended { ending } => {
                self.endings.push(ending);
                self.is_testing = false;
            }
            Happening::Paused { cause } => {
                (self.pause, self.errors_in_a_row) = (Some(cause), 0);
                // They go to the back of the line, but an outage uses up no case's tries.
                for tried in std::mem::take(&mut self.just_failed) {
                    let excuses = self.excused.entry(tried).or_default();
                    *excuses += 1;
                    if *excuses <= MOST_EXCUSES {
                        self.errors.insert(tried, 1);
                    }
                }
            }
            Happening::Edited { prompt, rule, pairs, max_calls } => {
                self.change_open(|step| step.decision = Some(Decision::Abandoned));
                self.begin(Purpose::Edit, self.scored_part(&prompt, rule.as_deref()), pairs);
                self.change_open(|step| step.rule = rule);
                (self.working, self.max_calls) = (self.enter(prompt), max_calls);
            }
            Happening::Reopened { max_calls } => {
                (self.max_calls, self.is_testing) = (max_calls, true);
                self.errors.clear();
            }
        }
    }

    /// What is scored and kept of the person's `edited` prompt, in which they wrote `rule`. The
    /// proposer's rules that are not yet confirmed wait for that, as before.
    pub(super) fn scored_part(&self, edited: &Additions, rule: Option<&str>) -> Additions {
        let (kept, mut scored) = (self.prompt(self.kept), edited.clone());
        scored.rules.clear();
        for own in &edited.rules {
            if kept.rules.contains(own) || rule == Some(own.as_str()) || self.is_persons(own) {
                scored.rules.push(own.clone());
                continue;
            }
            let wrote = self.steps.iter().rfind(|step| step.rule.as_ref() == Some(own));
            let replaced = wrote.into_iter().flat_map(|step| self.change(step)[1].rules.clone());
            scored.rules.extend(replaced.filter(|old| kept.rules.contains(old)));
        }
        scored
    }

    /// Gives its position.
    fn enter(&mut self, prompt: Additions) -> usize {
        self.position(&prompt).unwrap_or_else(|| {
            self.prompts.push(prompt);
            self.prompts.len() - 1
        })
    }

    fn begin(&mut self, purpose: Purpose, prompt: Additions, pairs: Vec<Pair>) {
        let position = self.enter(prompt);
        if self.open_step().is_none() {
            self.steps.push(match (purpose, self.steps.last()) {
                // The last rule again: beside the one that it could not replace.
                (Purpose::Rule, Some(Step { group, rule, .. })) => Step {
                    group: group.clone(),
                    rule: rule.clone(),
                    ..Step::new(purpose, self.working)
                },
                _ => Step::new(purpose, self.kept),
            });
        }
        self.change_open(|step| (step.prompt, step.pairs) = (Some(position), pairs));
        self.count();
    }

    fn judge(&mut self, decision: Decision, clean: bool) {
        let Some(&Step { purpose, prompt: Some(prompt), .. }) = self.open_step() else { return };
        self.change_open(|step| (step.decision, step.clean) = (Some(decision), clean));
        match decision {
            Decision::Promising => self.working = prompt,
            Decision::Kept if purpose == Purpose::Edit => self.kept = prompt,
            Decision::Kept => (self.kept, self.working) = (prompt, prompt),
            _ if purpose == Purpose::Confirm => self.working = self.kept,
            _ => {}
        }
    }

    fn count(&mut self) {
        if let Some(Step { prompt: Some(prompt), pairs, .. }) = self.open_step() {
            let tally = self.tally(*prompt, pairs);
            let has = |prompt, case| self.mark(prompt, case).is_some();
            let counted =
                pairs.iter().filter(|it| has(it.against, it.case) && has(*prompt, it.case));
            let counted = counted.map(|pair| pair.case).collect();
            self.change_open(|step| (step.tally, step.counted) = (tally, counted));
        }
    }

    fn change_open(&mut self, change: impl FnOnce(&mut Step)) {
        if let Some(step) = self.steps.last_mut().filter(|step| step.decision.is_none()) {
            change(step);
        }
    }

    /// The step that is under way.
    pub fn open_step(&self) -> Option<&Step> {
        self.steps.last().filter(|step| step.decision.is_none())
    }

    pub fn prompt(&self, position: usize) -> &Additions {
        self.prompts.get(position).unwrap_or(&NOTHING)
    }

    pub fn position(&self, prompt: &Additions) -> Option<usize> {
        self.prompts.iter().position(|known| known == prompt)
    }

    pub fn mark(&self, prompt: usize, case: usize) -> Option<&Mark> {
        self.marks.get(&(prompt, case)).map(|mark| &**mark)
    }

    /// `prompt` on those of `pairs` that have both marks.
    pub fn tally(&self, prompt: usize, pairs: &[Pair]) -> Tally {
        let mut tally = Tally::default();
        for &Pair { case, against } in pairs {
            if let Some((before, after)) = self.mark(against, case).zip(self.mark(prompt, case)) {
                tally.add(case, before, after);
            }
        }
        tally
    }

    /// What `step` would put into the prompt, and what it would take out.
    pub fn change(&self, step: &Step) -> [Additions; 2] {
        let (old, new) = (self.prompt(step.from), self.prompt(step.prompt.unwrap_or(step.from)));
        [(new, old), (old, new)].map(|(has, lacks)| Additions {
            rules: has.rules.iter().filter(|it| !lacks.rules.contains(it)).cloned().collect(),
            examples: has
                .examples
                .iter()
                .filter(|it| !lacks.examples.contains(it))
                .cloned()
                .collect(),
        })
    }

    /// Whether the person wrote `rule`. The method never takes such a rule out.
    pub fn is_persons(&self, rule: &str) -> bool {
        self.steps.iter().any(|it| it.purpose == Purpose::Edit && it.rule.as_deref() == Some(rule))
    }

    /// The latest. If its `prompt` is not `kept`, the person has changed the prompt since.
    pub fn ending(&self) -> Option<&Ending> {
        self.endings.last().map(|ending| &**ending)
    }

    /// Whether running it would do nothing more.
    pub fn is_finished(&self) -> bool {
        self.stop.is_some() && !self.is_testing && self.open_step().is_none()
    }
}
