//! A prompt against the one that is kept, case by case on the choosing part, until it is settled.
//! A longer prompt must win by more than luck would. A shorter one wins a tie.

use std::cmp::Reverse;

use super::search::{Search, errors, is_lost};
use super::tuning::*;
use super::{Move, calls};
use reflexion_core::improve::{Additions, Decision, Happening, Mark, Pair, Purpose, Step, Tally};

/// The gain in units of what chance would give, if each difference were as likely to go either way.
fn lead(tally: &Tally) -> f64 {
    if tally.spread > 0.0 { tally.gain / tally.spread.sqrt() } else { 0.0 }
}

impl Search<'_> {
    /// Begins a step, with the cases first that could end it soonest.
    pub fn challenge(&self, purpose: Purpose, prompt: Additions) -> Move {
        let (state, against) = (self.state, self.state.kept);
        let is_shorter = self.wins_a_tie(purpose, &prompt);
        let failures = |case: usize| {
            let marks = (0..state.prompts.len()).filter_map(|prompt| state.mark(prompt, case));
            marks.filter(|mark| !mark.solved).count()
        };
        let mut cases = self.choosing.to_vec();
        cases.sort_by_key(|case| {
            match (state.mark(against, *case).map(|it| it.solved), is_shorter) {
                (None, _) => (2, Reverse(0)),
                // A missing piece shows where other prompts failed, and a new one where this one does.
                (Some(true), true) => (0, Reverse(failures(*case))),
                (Some(false), false) => (0, Reverse(0)),
                _ => (1, Reverse(0)),
            }
        });
        let pairs = cases.into_iter().map(|case| Pair { case, against }).collect();
        Move::Note(Happening::Began { purpose, prompt, pairs })
    }

    fn wins_a_tie(&self, purpose: Purpose, prompt: &Additions) -> bool {
        purpose != Purpose::Confirm && prompt.bytes() < self.state.prompt(self.state.kept).bytes()
    }

    pub fn weigh(&self, step: &Step) -> Move {
        let (state, prompt) = (self.state, step.prompt.unwrap_or(step.from));
        let errors =
            |it: &Pair| errors(state, it.against, it.case).max(errors(state, prompt, it.case));
        let is_open = |it: &Pair| !self.lacking(prompt, *it).is_empty() && errors(it) < CASE_ERRORS;
        let mut open: Vec<_> = step.pairs.iter().copied().filter(is_open).collect();
        open.sort_by_key(errors);

        let judged = |is_kept| {
            let decision = if is_kept { Decision::Kept } else { Decision::Dropped };
            Move::Note(Happening::Judged { decision, clean: false })
        };
        if step.purpose == Purpose::Edit {
            let runs = calls::left(state, self.outlook) / self.outlook.case_calls;
            return self.next_answer(step, &open, runs as usize).unwrap_or_else(|| judged(true));
        }
        if let Some(is_kept) = self.settled_early(step, &open) {
            return judged(is_kept);
        }
        // It leaves the examples their calls, once it has had enough of its own to be judged at all.
        let holds_back = step.purpose == Purpose::Confirm && step.tally.cases >= LEAST_PAIRS;
        let floor = if holds_back { self.for_examples().min(self.choosing.len()) } else { 0 };
        let next = self.next_answer(step, &open, self.left().saturating_sub(floor));
        next.unwrap_or_else(|| judged(self.wins_as_it_stands(step, &open)))
    }

    /// Those of the pair's two prompts that have not answered its case.
    fn lacking(&self, prompt: usize, Pair { case, against }: Pair) -> Vec<usize> {
        [against, prompt].into_iter().filter(|it| self.state.mark(*it, case).is_none()).collect()
    }

    /// If `runs` pay for a whole pair. The kept prompt answers a few cases in a row, and then the other.
    fn next_answer(&self, step: &Step, open: &[Pair], runs: usize) -> Option<Move> {
        let prompt = step.prompt?;
        let (mut needed, mut answers) = (0, Vec::new());
        for pair in open.iter().take(LEAST_PAIRS - step.tally.cases % LEAST_PAIRS) {
            let lacking = self.lacking(prompt, *pair);
            needed += lacking.len();
            answers
                .extend(lacking.into_iter().filter(|_| needed <= runs).map(|it| (it, pair.case)));
        }
        // One that ended in an error waits for its turn, and holds up no other.
        let turn = |(own, case): &(usize, usize)| (errors(self.state, *own, *case), *own == prompt);
        answers.into_iter().min_by_key(turn).map(|(prompt, case)| Move::Answer(prompt, case))
    }

    fn settled_early(&self, step: &Step, open: &[Pair]) -> Option<bool> {
        let tally = Some(&step.tally).filter(|tally| tally.cases > 0 && !open.is_empty())?;
        let held = |pair: &Pair| self.state.mark(pair.against, pair.case);
        let (unsolved, solved) =
            (Mark::default(), Mark { solved: true, score: 1.0, ..Mark::default() });
        let mut at_best = tally.clone();
        open.iter()
            .for_each(|pair| at_best.add(pair.case, held(pair).unwrap_or(&unsolved), &solved));
        if !self.wins(step, &at_best) || lead(tally) <= HOPELESS_LEAD {
            return Some(false);
        }
        // With calls to spare, half of the part is seen before anything is believed.
        let least = if self.is_ample() { self.parts(0.5).max(LEAST_PAIRS) } else { LEAST_PAIRS };
        let is_shorter = self.wins_a_tie(step.purpose, self.state.prompt(step.prompt?));
        if !is_shorter && tally.cases - tally.before >= least && tally.gain <= 0.0 {
            return Some(false);
        }
        // The kept prompt's failures came first, so a lead means nothing until its passes were tried too.
        let is_fair = !open.iter().filter_map(held).any(|mark| mark.solved);
        (is_fair && tally.cases >= least && lead(tally) >= SURE_LEAD && self.wins(step, tally))
            .then_some(true)
    }

    /// The kept prompt's failures came first, which flatters the other. So where the calls ran out,
    /// the passes that were not tried are taken to break as often as those that were.
    fn wins_as_it_stands(&self, step: &Step, open: &[Pair]) -> bool {
        let mut tally = step.tally.clone();
        let held =
            open.iter().filter_map(|it| Some((it.case, self.state.mark(it.against, it.case)?)));
        let untried: Vec<_> = held.filter(|(_, mark)| mark.solved).collect();
        let broken = match tally.before {
            0 => untried.len(),
            tried => (untried.len() * tally.broken.len()).div_ceil(tried),
        };
        untried
            .iter()
            .take(broken)
            .for_each(|(case, mark)| tally.add(*case, mark, &Mark::default()));
        self.wins(step, &tally)
    }

    fn wins(&self, step: &Step, tally: &Tally) -> bool {
        let (state, tried) = (self.state, step.prompt.unwrap_or(step.from));
        let (prompt, tally) = (state.prompt(tried), &mut tally.clone());
        for pair in step.pairs.iter().filter(|pair| is_lost(state, tried, **pair)) {
            if let Some(held) = state.mark(pair.against, pair.case) {
                tally.add(pair.case, held, &Mark::default());
            }
        }
        let is_as_good = tally.after >= tally.before && tally.gain > -TIE;
        let is_better = is_as_good
            && tally.cases >= LEAST_PAIRS.min(self.choosing.len())
            && tally.gain >= LEAST_GAIN
            && lead(tally) >= self.bar(step, tally);
        let is_tie = is_as_good && tally.cases >= self.parts(TIE_PARTS);
        is_better || is_tie && self.wins_a_tie(step.purpose, prompt)
    }

    /// Whether earlier changes have flipped answers both ways, and often. Then small leads come by themselves.
    fn is_flighty(&self) -> bool {
        let steps = self
            .state
            .steps
            .iter()
            .filter(|it| it.decision.is_some() && !it.tally.fixed.is_empty());
        let (broken, passes) = steps.fold((0, 0), |(broken, passes), step| {
            (broken + step.tally.broken.len(), passes + step.tally.before)
        });
        broken > 1 && broken as f64 >= FLIGHTY * passes as f64
    }

    fn bar(&self, step: &Step, tally: &Tally) -> f64 {
        let [added, _] = self.state.change(step);
        let vouches =
            |it: &Step| it.clean && it.rule.as_ref().is_some_and(|rule| added.rules.contains(rule));
        let went_both_ways = |it: &Step| {
            let Tally { fixed, broken, .. } = &it.tally;
            it.purpose != Purpose::Rule && !fixed.is_empty() && !broken.is_empty()
        };
        let bar = match step.purpose {
            _ if self.is_flighty() => SURE_LEAD,
            _ if !tally.broken.is_empty() || self.state.steps.iter().any(went_both_ways) => {
                LEAD_WITH_HARM
            }
            Purpose::Confirm if self.steps(Purpose::Rule).any(vouches) => VOUCHED_LEAD,
            Purpose::Examples | Purpose::ExamplesAlone => EXAMPLES_LEAD,
            _ => LEAD,
        };
        let is_loss = |it: &&Step| {
            it.decision == Some(Decision::Dropped)
                && ![Purpose::Rule, Purpose::Prune].contains(&it.purpose)
        };
        let losses = self.state.steps.iter().filter(is_loss).count().saturating_sub(FREE_LOSSES);
        (bar + LEAD_PER_LOSS * losses as f64).min(SURE_LEAD)
    }
}
