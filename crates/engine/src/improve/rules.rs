//! One rule: a group of failures is picked, the rule is written, and it has a quick trial.

use std::sync::Arc;

use super::evidence::{Failing, Known, fault_like};
use super::search::Search;
use super::study::{plain, slot_of};
use super::tuning::*;
use super::{Move, proposer, refusals};
use reflexion_core::improve::{
    Additions, Cause, Decision, Group, Happening, Pair, Purpose, START, Step, Stop,
};

/// The proposer's call, and the least that shows anything of its rule.
const LEAST_RUNS: usize = 1 + QUICK[0];

impl<'a> Search<'a> {
    /// The next move towards another rule, or why none is to be written now.
    pub fn next_rule(&self) -> Result<Move, Stop> {
        if let Some(again) = self.beside_the_old_rule() {
            return Ok(again);
        }
        let (state, is_ample, free) = (self.state, self.is_ample(), self.free());
        let is_confirmed = state.working == state.kept;
        if is_ample && !is_confirmed || state.prompt(state.working).rules.len() >= MOST_RULES {
            return Err(Stop::NoIdeas);
        }
        let evidence = self.evidence();
        let unseen = self.next_to_survey(&evidence).filter(|_| evidence.len() < MOST_SURVEYED);
        let survey = unseen.map(|case| Move::Answer(state.working, case));
        let failing = evidence.iter().filter(|known| !known.mark.solved).count();
        if state.steps.is_empty() && failing * RARE < evidence.len() {
            // No call need be held back while there is nothing to mend.
            let goes_on = evidence.len() < CONVINCING_SURVEY && self.left() > 0;
            return survey.filter(|_| goes_on).map_or_else(|| self.unless_rare(evidence.len()), Ok);
        }

        let groups = self.groups(&evidence);
        let Some(group) = self.most_promising(&groups) else {
            // Rules that left no known failure are confirmed before more are looked for.
            let survey = survey.filter(|_| is_confirmed).ok_or(Stop::NoIdeas)?;
            return if free > LEAST_RUNS { Ok(survey) } else { Err(Stop::MaxCalls) };
        };
        if free < LEAST_RUNS {
            return Err(Stop::MaxCalls);
        }
        let is_small =
            group.members.len() < if group.cause.label.is_some() { LABEL_GROUP } else { GROUP };
        let allowance =
            (self.total().saturating_sub(self.reserve()) as f64 * SURVEY_SHARE) as usize;
        let looks_further = match is_ample {
            // Every reply so far was a saved one, so the next most likely is too.
            _ if state.calls == 0 && state.reused > 0 => true,
            true => is_small || evidence.len() < AMPLE_SURVEY,
            false => is_small && free > LEAST_RUNS && evidence.len() < allowance.max(LEAST_SURVEY),
        };
        // With calls to spare, a rule is only written for failures that are still there.
        let cases = group.members.iter().take(AMPLE_QUICK[0]).map(|(known, _)| known.case);
        let stale = self.first_unanswered(state.working, cases).filter(|_| is_ample);
        let second = self.second_with_label(group.cause, &evidence).filter(|_| free > LEAST_RUNS);
        let first = stale
            .or(second)
            .map(|case| Move::Answer(state.working, case))
            .or(survey.filter(|_| looks_further));
        Ok(first.unwrap_or_else(|| self.pick(group)))
    }

    /// Almost nothing fails among the `surveyed` learning cases. If those are few, the choosing part has a say.
    fn unless_rare(&self, surveyed: usize) -> Result<Move, Stop> {
        let cases = self.choosing.iter().copied().filter(|_| surveyed < TELLING_SURVEY);
        if cases.clone().any(|case| self.state.mark(START, case).is_some_and(|it| !it.solved)) {
            return Err(Stop::NoIdeas);
        }
        let next = self.first_unanswered(START, cases).filter(|_| self.left() > 0);
        next.map(|case| Move::Answer(START, case)).ok_or(Stop::FewFailures)
    }

    /// A rule that is tried only on the case that it was written from shows little. So while only one
    /// case with the label of `cause` has been run, this gives another.
    fn second_with_label(&self, cause: &Cause, evidence: &[Known]) -> Option<usize> {
        let (slot, wanted) = (slot_of(cause), plain(cause.label.as_ref()?));
        let has_it = |case: &usize| {
            self.study
                .case(*case)
                .and_then(|it| it.expects(&slot))
                .is_some_and(|it| plain(it) == wanted)
        };
        let alike = self.learning().into_iter().filter(has_it);
        let (seen, unseen): (Vec<usize>, _) =
            alike.partition(|case| evidence.iter().any(|it| it.case == *case));
        self.first_unanswered(self.state.working, unseen.into_iter())
            .filter(|_| seen.len() < LABEL_GROUP)
    }

    /// The earlier steps that asked for a rule for `cause`.
    pub fn tries(&self, cause: &Cause) -> Vec<&'a Step> {
        let is_for_it = |step: &&Step| step.group.as_ref().is_some_and(|it| it.cause == *cause);
        self.steps(Purpose::Rule).filter(|step| step.decision.is_some()).filter(is_for_it).collect()
    }

    pub fn is_in_prompt(&self, step: &Step) -> bool {
        step.rule
            .as_ref()
            .is_some_and(|it| self.state.prompt(self.state.working).rules.contains(it))
    }

    /// The largest group, by less for each rule that came to nothing. A first near miss is no setback.
    fn most_promising<'g, 'k>(&self, groups: &'g [Failing<'k, 'a>]) -> Option<&'g Failing<'k, 'a>> {
        let rated = groups.iter().filter_map(|group| {
            let tries = self.tries(group.cause);
            let lost = tries.iter().filter(|step| !self.is_in_prompt(step)).count();
            let is_near = lost == 1 && tries.last()?.decision == Some(Decision::NearMiss);
            let worth = group.members.len() as f64 / (1 + lost - usize::from(is_near)) as f64;
            (lost < TRIES && tries.len() < MOST_TRIES).then_some((worth, group))
        });
        rated.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, group)| group)
    }

    fn pick(&self, Failing { cause, members }: &Failing) -> Move {
        // Each try starts from another failure, so that no question is asked twice.
        let mut tries = self.tries(cause);
        let turned = members.iter().cycle().skip(tries.len());
        let shown = turned
            .take(SHOWN_FAILURES.min(members.len()))
            .map(|(it, fault)| (it.case, (*fault).clone()));
        let group = Group { cause: (*cause).clone(), count: members.len(), shown: shown.collect() };
        // One label may have several reasons, so there a rule that helped is whole, and no near miss.
        let is_near = |step: &&Step| match step.decision {
            Some(Decision::NearMiss) => true,
            Some(Decision::Promising) => cause.label.is_none() && self.is_in_prompt(step),
            _ => false,
        };
        let near_miss = tries.pop().filter(is_near).and_then(|step| step.rule.clone());
        Move::Note(Happening::Picked { group: Arc::new(group), near_miss })
    }

    pub fn go_on_with_rule(&self, step: &Step) -> Move {
        let judged = |decision, clean| Move::Note(Happening::Judged { decision, clean });
        let Some(group) = &step.group else { return judged(Decision::Dropped, false) };
        let Some(rule) = &step.rule else {
            return Move::Propose(proposer::question(self, step, group));
        };
        let Some(prompt) = step.prompt else {
            let prompt = self.with_rule(rule, step.near_miss.as_deref());
            return match refusals::objection(self, rule, &prompt) {
                Some(why) => Move::Note(Happening::Refused { why }),
                None => self.quick_trial(group, prompt),
            };
        };

        let quick = Quick::of(self, step, prompt, &group.cause);
        let next = self.first_unanswered(prompt, step.pairs.iter().map(|pair| pair.case));
        let is_hopeless =
            quick.improved == 0 && quick.tried >= quick.failures.clamp(1, QUICK_PATIENCE);
        if let Some(case) = next.filter(|_| !is_hopeless && self.left() > 0) {
            return Move::Answer(prompt, case);
        }
        let tally = &step.tally;
        let harmed = tally.broken.len() + tally.worse.len();
        let helps = quick.mended > 0 || 2 * quick.improved > quick.tried;
        // A rewording must do all that the rule did which it replaces.
        let may_harm = self.state.change(step)[1].rules.is_empty();
        let is_worth_it = if may_harm { quick.improved > harmed } else { harmed == 0 };
        // A small model repeats a rule that it is told is close, so a correction must do better.
        let is_stuck = step.near_miss.is_some() && may_harm && quick.improved == 0;
        match helps && is_worth_it && tally.gain >= LEAST_QUICK_GAIN {
            true => {
                let is_clean = quick.mended == quick.tried && quick.tried > 1 && harmed == 0;
                judged(Decision::Promising, is_clean)
            }
            false if quick.changed > 0 && !is_stuck => judged(Decision::NearMiss, false),
            false => judged(Decision::Dropped, false),
        }
    }

    /// The prompt so far with `rule`, in place of a `near_miss` there that it only rewords.
    fn with_rule(&self, rule: &str, near_miss: Option<&str>) -> Additions {
        let mut prompt = self.state.prompt(self.state.working).clone();
        let old = near_miss
            .filter(|old| refusals::overlap(old, rule) >= REWORDING && !self.state.is_persons(old));
        match prompt.rules.iter_mut().find(|own| Some(own.as_str()) == old) {
            Some(own) => *own = rule.to_owned(),
            None => prompt.rules.push(rule.to_owned()),
        }
        prompt
    }

    /// A rule that helps, but could not stand in for the old one, may be needed beside it.
    fn beside_the_old_rule(&self) -> Option<Move> {
        let step = self.state.steps.last().filter(|it| it.decision == Some(Decision::NearMiss))?;
        let (group, rule) = (step.group.as_ref()?, step.rule.as_ref()?);
        let has_replaced = !self.state.change(step)[1].rules.is_empty();
        let (state, prompt) = (self.state, step.prompt?);
        let mut with_neither = state.prompt(prompt).clone();
        with_neither.rules.retain(|own| own != rule);
        let with_neither = state.position(&with_neither).unwrap_or(START);
        let has_helped = step.pairs.iter().any(|pair| {
            let marks = state.mark(prompt, pair.case).zip(state.mark(with_neither, pair.case));
            marks.is_some_and(|(with, without)| with.score > without.score)
        }) || Quick::of(self, step, prompt, &group.cause).improved > 0;
        (has_replaced && has_helped && self.free() >= LEAST_RUNS)
            .then(|| self.quick_trial(group, self.with_rule(rule, None)))
    }

    /// On a few of the failures, and then on the passes that the rule is likeliest to break.
    fn quick_trial(&self, Group { cause, shown, .. }: &Group, prompt: Additions) -> Move {
        let (evidence, is_ample) = (self.evidence(), self.is_ample());
        let [failures, passes] = if is_ample { AMPLE_QUICK } else { QUICK };
        let groups = self.groups(&evidence);
        let members =
            groups.iter().find(|it| it.cause == cause).map_or(&[][..], |it| &it.members[..]);
        // Those that the proposer has not seen say most, if their marks are as new.
        let mut targets: Vec<_> = members.iter().map(|(known, _)| *known).collect();
        let is_shown = |known: &Known| shown.iter().any(|(case, _)| *case == known.case);
        targets.sort_by_key(|known| (known.prompt != self.state.working, is_shown(known)));

        let was_mended = |known: &Known| {
            let failed_once =
                self.state.mark(START, known.case).is_some_and(|it| it.fault(cause).is_some());
            failed_once && known.prompt != START && fault_like(known.mark, cause).is_none()
        };
        let is_confusable = |known: &Known| {
            let label = self.study.case(known.case).and_then(|it| it.expects(&slot_of(cause)));
            label.is_some_and(|label| members.iter().any(|(_, it)| plain(&it.got) == plain(label)))
        };
        let mut guards: Vec<_> =
            evidence.iter().filter(|it| it.mark.solved || was_mended(it)).collect();
        guards.sort_by_key(|known| (!was_mended(known), !is_confusable(known)));

        let cases = targets.into_iter().take(failures).chain(guards.into_iter().take(passes));
        let pairs = cases.map(|known| Pair { case: known.case, against: known.prompt }).collect();
        Move::Note(Happening::Began { purpose: Purpose::Rule, prompt, pairs })
    }
}

/// How a rule has done on the failures of its quick trial.
#[derive(Default)]
struct Quick {
    failures: usize,
    tried: usize,
    /// The fault is gone; the mark is higher; what came is at least different.
    mended: usize,
    improved: usize,
    changed: usize,
}

impl Quick {
    fn of(search: &Search, step: &Step, prompt: usize, cause: &Cause) -> Self {
        let mut quick = Self::default();
        for &Pair { case, against } in &step.pairs {
            let Some(before) = search.state.mark(against, case) else { continue };
            let Some(fault) = before.fault(cause) else { continue };
            quick.failures += 1;
            let Some(after) = search.state.mark(prompt, case) else { continue };
            let (left, is_higher) = (fault_like(after, cause), after.score > before.score);
            quick.tried += 1;
            quick.mended += usize::from(is_higher && left.is_none());
            quick.improved += usize::from(is_higher && left.is_none_or(|it| it.got != fault.got));
            // A fault is also gone from an answer that no check could read.
            let is_no_worse = after.score >= before.score && after.score > 0.0;
            quick.changed += usize::from(left.map_or(is_no_worse, |it| it.got != fault.got));
        }
        quick
    }
}
