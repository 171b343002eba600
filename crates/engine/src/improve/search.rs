//! The method: what to do next, given all that has happened.

use super::Move;
use super::examples::Verified;
use super::study::Study;
use super::tuning::*;
use reflexion_core::improve::{
    Additions, Decision, Happening, Outlook, Pair, Purpose, START, State, Step, Stop,
};

pub(super) struct Search<'a> {
    pub state: &'a State,
    pub outlook: &'a Outlook,
    /// One case for each input of the choosing part. Only their marks are read.
    pub choosing: &'a [usize],
    pub study: &'a Study,
    pub verified: &'a Verified,
}

impl<'a> Search<'a> {
    pub fn next(&self) -> Move {
        match self.state.open_step() {
            Some(step) if step.purpose == Purpose::Rule => self.go_on_with_rule(step),
            Some(step) => self.weigh(step),
            None if self.state.stop.is_some() => Move::Rest,
            None => self.next_step(),
        }
    }

    fn next_step(&self) -> Move {
        let stop = match self.grow() {
            Ok(next) => return next,
            Err(stop) => stop,
        };
        let stop = match (self.state.kept, stop) {
            (START, Stop::FewFailures) => stop,
            (START, _) => Stop::NothingHelped,
            _ => stop,
        };
        self.prune().unwrap_or(Move::Note(Happening::Concluded { stop }))
    }

    /// The next move that may add to the prompt, or why there is none.
    fn grow(&self) -> Result<Move, Stop> {
        let state = self.state;
        let is_confirmed = state.working == state.kept;
        if let Some(next) = self.examples_first().or_else(|| self.examples_alone()) {
            return Ok(next);
        }
        if is_confirmed
            && !state.steps.is_empty()
            && let Some(next) = self.unless_perfect()?
        {
            return Ok(next);
        }
        let stop = match self.next_rule() {
            // What pruning has taken out is not to be learnt again.
            Ok(_) if self.steps(Purpose::Prune).next().is_some() && is_confirmed => Stop::NoIdeas,
            Ok(next) => return Ok(next),
            Err(Stop::FewFailures) => return Err(Stop::FewFailures),
            Err(stop) => stop,
        };
        if !is_confirmed {
            return Ok(self.challenge(Purpose::Confirm, state.prompt(state.working).clone()));
        }
        self.next_examples().or_else(|| self.salvage()).ok_or(stop)
    }

    /// While a new prompt has failed no choosing case, it is run on the next. Any later comparison
    /// needs those marks too.
    fn unless_perfect(&self) -> Result<Option<Move>, Stop> {
        let kept = self.state.kept;
        let marks: Vec<_> =
            self.choosing.iter().filter_map(|it| self.state.mark(kept, *it)).collect();
        if marks.is_empty() || marks.iter().any(|mark| !mark.solved) {
            return Ok(None);
        }
        match self.first_unanswered(kept, self.choosing.iter().copied()) {
            Some(case) => Ok((self.left() > 0).then_some(Move::Answer(kept, case))),
            None if marks.len() >= self.parts(TIE_PARTS) => Err(Stop::Perfect),
            None => Ok(None),
        }
    }

    /// Rules that were dropped together, one at a time: a bad one may have sunk the others.
    fn salvage(&self) -> Option<Move> {
        let added = |step: &Step| self.state.change(step)[0].rules.clone();
        let lost = self.steps(Purpose::Confirm).filter(|it| it.decision == Some(Decision::Dropped));
        let mut rules = lost.map(added).filter(|rules| rules.len() > 1).flatten();
        let mut prompt = self.state.prompt(self.state.kept).clone();
        let is_open = |rule: &String| {
            !prompt.rules.contains(rule)
                && self.steps(Purpose::Confirm).all(|it| added(it) != [rule.as_str()])
        };
        let rule = rules.find(is_open).filter(|_| self.left() >= self.choosing.len())?;
        prompt.rules.push(rule);
        Some(self.challenge(Purpose::Confirm, prompt))
    }

    /// The prompt without its next piece, the longest first. The person's own rules stay.
    fn prune(&self) -> Option<Move> {
        let (state, kept) = (self.state, self.state.prompt(self.state.kept));
        let mut shorter = vec![Additions { examples: Vec::new(), ..kept.clone() }];
        for at in 0..kept.examples.len() {
            shorter.push(kept.clone());
            shorter.last_mut()?.examples.remove(at);
        }
        for at in (0..kept.rules.len()).filter(|at| !state.is_persons(&kept.rules[*at])) {
            shorter.push(kept.clone());
            shorter.last_mut()?.rules.remove(at);
        }
        // A piece that was needed beside more pieces is still needed.
        let lacks = |prompt: &Additions, piece: &Additions| {
            piece.rules.iter().all(|it| !prompt.rules.contains(it))
                && piece.examples.iter().all(|it| !prompt.examples.contains(it))
        };
        let lost = self.steps(Purpose::Prune).filter(|it| it.decision == Some(Decision::Dropped));
        let needed: Vec<_> = lost.map(|step| state.change(step)[1].clone()).collect();
        shorter.retain(|it| {
            it != kept && !self.has_met_kept(it) && !needed.iter().any(|piece| lacks(it, piece))
        });
        let next = shorter.into_iter().min_by_key(Additions::bytes)?;
        (self.left() >= self.parts(TIE_PARTS)).then(|| self.challenge(Purpose::Prune, next))
    }

    /// Whether `prompt` and the one that is kept have been compared on the choosing part.
    pub fn has_met_kept(&self, prompt: &Additions) -> bool {
        let (kept, Some(other)) = (self.state.kept, self.state.position(prompt)) else {
            return false;
        };
        let is_theirs =
            |it: &Step| [(kept, Some(other)), (other, Some(kept))].contains(&(it.from, it.prompt));
        let mut steps =
            self.state.steps.iter().filter(|it| it.decision != Some(Decision::Abandoned));
        steps.any(|step| step.purpose != Purpose::Rule && is_theirs(step))
    }

    pub fn steps(&self, purpose: Purpose) -> impl DoubleEndedIterator<Item = &'a Step> + use<'a> {
        let state = self.state;
        state.steps.iter().filter(move |step| step.purpose == purpose)
    }

    pub fn first_unanswered(
        &self,
        prompt: usize,
        cases: impl Iterator<Item = usize>,
    ) -> Option<usize> {
        first_unanswered(self.state, prompt, cases)
    }
}

/// How often `case` has ended in an error under `prompt`, or under the old one while it has no mark there.
pub(super) fn errors(state: &State, prompt: usize, case: usize) -> u32 {
    let under =
        |prompt| state.errors.get(&(prompt, case)).filter(|_| state.mark(prompt, case).is_none());
    under(prompt).max(under(START)).copied().unwrap_or(0)
}

/// Those that ended in an error come last, and after a second one not at all.
pub(super) fn first_unanswered(
    state: &State,
    prompt: usize,
    cases: impl Iterator<Item = usize>,
) -> Option<usize> {
    let open = cases.filter(|case| state.mark(prompt, *case).is_none());
    open.min_by_key(|case| errors(state, prompt, *case))
        .filter(|case| errors(state, prompt, *case) < CASE_ERRORS)
}

/// Whether the pair's own prompt solved its case, and `prompt` only ever ended in errors on it. The
/// longer prompt may be what caused those, so they must not flatter it.
pub(super) fn is_lost(state: &State, prompt: usize, Pair { case, against }: Pair) -> bool {
    state.mark(against, case).is_some_and(|mark| mark.solved)
        && state.mark(prompt, case).is_none()
        && state.errors.get(&(prompt, case)).is_some_and(|count| *count >= CASE_ERRORS)
}
