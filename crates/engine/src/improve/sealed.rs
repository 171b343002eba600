//! The ending: the old prompt and the new, once, on the cases that decided nothing.

use std::collections::BTreeMap;

use super::search::{first_unanswered, is_lost};
use super::{Move, calls};
use crate::compare::sign_test;
use reflexion_core::improve::{Ending, Happening, Outlook, Pair, START, State};

pub(super) fn next(state: &State, outlook: &Outlook) -> Move {
    let (cases, new) = (outlook.split.sealed.iter().copied(), state.kept);
    let runs = (calls::left(state, outlook) / outlook.case_calls) as usize;
    let lacks_new = |case: &usize| state.mark(new, *case).is_none();
    let owed: Vec<_> =
        cases.clone().filter(|it| state.mark(START, *it).is_some()).filter(lacks_new).collect();
    // Retries may have eaten into the share, and half a pair shows nothing.
    let pair = if new == START { 1 } else { 2 };
    let old = first_unanswered(state, START, cases).filter(|_| runs >= owed.len() + pair);
    match (old, first_unanswered(state, new, owed.into_iter()).filter(|_| runs > 0)) {
        (Some(case), _) => Move::Answer(START, case),
        (None, Some(case)) => Move::Answer(new, case),
        (None, None) => Move::Note(Happening::Ended { ending: ending(state, outlook).into() }),
    }
}

fn ending(state: &State, outlook: &Outlook) -> Ending {
    let (split, prompt) = (&outlook.split, state.kept);
    let pairs = Pair::against_start(&split.sealed);
    let tally = state.tally(prompt, &pairs);
    let lost = pairs.iter().filter(|pair| is_lost(state, prompt, **pair));
    let lost = Vec::from_iter(lost.map(|pair| pair.case));

    let mut by_input = BTreeMap::<usize, i32>::new();
    for (cases, change) in [(&tally.fixed, 1), (&tally.broken, -1), (&lost, -1)] {
        for case in cases {
            *by_input.entry(*split.twins.get(case).unwrap_or(case)).or_default() += change;
        }
    }
    let [wins, losses] =
        [1, -1].map(|sign| by_input.values().filter(|it| it.signum() == sign).count());

    let growths = state.growths(prompt, split.sealed.iter().copied());
    let measured = growths.get(growths.len() / 2).filter(|_| 2 * growths.len() > tally.cases);
    Ending {
        prompt,
        // Inputs that lean the other way are no evidence for the gap that the cases show.
        p: if wins.cmp(&losses) == tally.after.cmp(&tally.before) {
            sign_test(wins, losses)
        } else {
            1.0
        },
        lost: lost.len(),
        left_out: split.sealed.len() - tally.cases,
        added_tokens: measured.copied().unwrap_or_else(|| state.prompt(prompt).tokens()),
        estimated: measured.is_none() && prompt != START,
        second_look: outlook.seen_before > 0 || state.endings.iter().any(|it| it.prompt != prompt),
        tally,
    }
}
