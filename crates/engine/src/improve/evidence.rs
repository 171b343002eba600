//! What is known of the prompt so far on the learning cases, and the groups that its failures form.

use std::cmp::Reverse;

use super::search::Search;
use reflexion_core::improve::{Cause, Fault, Mark, Purpose};

/// The best knowledge of one learning case. Running it again after every rule would cost too much,
/// so a mark from before the latest rules stands, but for the faults that those were written for.
pub(super) struct Known<'a> {
    pub case: usize,
    pub prompt: usize,
    pub mark: &'a Mark,
    pub faults: Vec<&'a Fault>,
}

/// The known cases that have one cause, those with the newest marks first.
pub(super) struct Failing<'k, 'a> {
    pub cause: &'a Cause,
    pub members: Vec<(&'k Known<'a>, &'a Fault)>,
}

/// The fault of `mark` in the same check and field as `cause`, of whatever kind.
pub(super) fn fault_like<'a>(mark: &'a Mark, cause: &Cause) -> Option<&'a Fault> {
    let is_like = |it: &Cause| {
        (&it.check, it.shared, &it.field) == (&cause.check, cause.shared, &cause.field)
    };
    mark.faults.iter().find(|fault| is_like(&fault.cause))
}

impl<'a> Search<'a> {
    /// The learning cases that the prompt so far does not hold as examples.
    pub fn learning(&self) -> Vec<usize> {
        let examples = &self.state.prompt(self.state.working).examples;
        let cases = self.study.cases.iter().map(|it| it.case);
        cases.filter(|case| examples.iter().all(|it| it.case != *case)).collect()
    }

    pub fn evidence(&self) -> Vec<Known<'a>> {
        let state = self.state;
        let now = state.prompt(state.working);
        let leads_here = |at: &usize| {
            let then = state.prompt(*at);
            then.examples == now.examples && then.rules.iter().all(|rule| now.rules.contains(rule))
        };
        let mut earlier: Vec<_> = (0..state.prompts.len()).filter(leads_here).collect();
        earlier.sort_by_key(|at| (*at != state.working, Reverse(state.prompt(*at).rules.len())));

        let known = |case: usize| {
            let (prompt, mark) =
                earlier.iter().find_map(|at| Some((*at, state.mark(*at, case)?)))?;
            let is_newer = |rule: &String| {
                now.rules.contains(rule) && !state.prompt(prompt).rules.contains(rule)
            };
            let newer =
                self.steps(Purpose::Rule).filter(|it| it.rule.as_ref().is_some_and(is_newer));
            let ruled: Vec<_> =
                newer.filter_map(|step| Some(&step.group.as_ref()?.cause)).collect();
            let faults =
                mark.faults.iter().filter(|fault| !ruled.contains(&&fault.cause)).collect();
            Some(Known { case, prompt, mark, faults })
        };
        self.learning().into_iter().filter_map(known).collect()
    }

    pub fn groups<'k>(&self, evidence: &'k [Known<'a>]) -> Vec<Failing<'k, 'a>> {
        let mut groups: Vec<Failing> = Vec::new();
        for known in evidence {
            for &fault in &known.faults {
                match groups.iter_mut().find(|group| *group.cause == fault.cause) {
                    Some(group) => group.members.push((known, fault)),
                    None => {
                        groups.push(Failing { cause: &fault.cause, members: vec![(known, fault)] })
                    }
                }
            }
        }
        for group in &mut groups {
            group.members.sort_by_key(|(known, _)| known.prompt != self.state.working);
        }
        groups
    }

    /// The learning case that is likeliest to show a new failure.
    pub fn next_to_survey(&self, evidence: &[Known]) -> Option<usize> {
        let state = self.state;
        let rank = |case: usize| match evidence.iter().find(|known| known.case == case) {
            Some(known) if known.mark.solved || !known.faults.is_empty() => None,
            Some(_) => Some(2),
            None => {
                let marks = (0..state.prompts.len()).filter_map(|prompt| state.mark(prompt, case));
                Some(marks.map(|mark| if mark.solved { 3 } else { 0 }).min().unwrap_or(1))
            }
        };
        let mut open: Vec<_> =
            self.learning().into_iter().filter_map(|it| Some((rank(it)?, it))).collect();
        open.sort_by_key(|(rank, _)| *rank);
        self.first_unanswered(state.working, open.into_iter().map(|(_, case)| case))
    }
}
