//! Every version's score on the cases and the checks of one of them.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::digest::{Digest, Score};
use super::marking::{marked_by, with_own_schema};
use super::replay::{Schemas, replay_own};
use crate::compare::{Experiment, Plan, Tally, stats};
use crate::trials::Checker;
use reflexion_core::recipe::{Strategy, Vars, json};

/// One wording on one model, under one strategy.
pub struct Card {
    /// Its number, with a letter if its experiment has several wordings or models.
    pub name: String,
    pub digest: Rc<Digest>,
    /// That of its experiment, with the checks that it is held to here and no cases. A schema that
    /// it sent is its own.
    pub plan: Rc<Plan>,
    pub arm: usize,
    /// For each case of the experiment that it is held to, and each of its own repeats.
    pub marks: Vec<Mark>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    Scored(Score),
    /// It never had the case, did not finish it, or ended in an error.
    Absent,
    /// Under these checks it would have made a call that it did not.
    NeedsCalls,
}

/// One card against an earlier one, on the cases that both have a score for.
#[derive(Debug, Default, PartialEq)]
pub struct Duel {
    pub cases: usize,
    /// Each case, with a repeat in which the two differ that way.
    pub fixed: Vec<(usize, usize)>,
    pub broken: Vec<(usize, usize)>,
    pub p: f64,
}

/// One for each number, in order: `shown`, or else the experiment that was marked last.
pub fn current(all: &[Rc<Digest>], shown: &str) -> Vec<Rc<Digest>> {
    let mut sorted = all.to_vec();
    sorted.sort_by_cached_key(|it| (it.id == shown, it.lineage.marked.clone()));
    let numbered = sorted.into_iter().map(|it| (it.lineage.number, it));
    let mut latest = BTreeMap::new();
    numbered.for_each(|(number, it)| _ = latest.insert(number, it));
    latest.into_values().collect()
}

/// The cards of a task's versions, on the cases and the checks of `shown`. `all` are its experiments,
/// the oldest first.
pub async fn cards(shown: &Experiment, all: &[Rc<Digest>], checker: &impl Checker) -> Vec<Card> {
    let (wanted, mut cards) = (lead(&shown.plan.design.strategies), Vec::new());
    let marked = |digest: &Digest| marked_by(&digest.plan, &shown.plan, shown.markings().is_judged);
    for digest in current(all, &shown.plan.id) {
        let plan = Rc::new(with_own_schema(marked(&digest), &digest.plan));
        let strategies = &plan.design.strategies;
        let strategy = if strategies.contains(&wanted) { wanted } else { lead(strategies) };
        let arms = (0..plan.arms.len()).filter(|arm| plan.arms[*arm].recipe.strategy == strategy);
        let arms = Vec::from_iter(arms);
        // What its last experiment lacks, an earlier one may have. The one on show stands for itself.
        let is_earlier = |other: &&Rc<Digest>| {
            (other.lineage.number, other.wording) == (digest.lineage.number, digest.wording)
                && other.id != digest.id
                && digest.id != shown.plan.id
        };
        let sources =
            Vec::from_iter([&digest].into_iter().chain(all.iter().rev().filter(is_earlier)));
        for (&arm, letter) in arms.iter().zip('a'..) {
            let mut marks = vec![Mark::Absent; shown.plan.cases() * plan.repeats()];
            for source in &sources {
                fill(&mut marks, source, &marked(source), arm, shown, checker).await;
            }
            let mut name = digest.lineage.number.to_string();
            name.extend((arms.len() > 1).then_some(letter));
            cards.push(Card { name, digest: digest.clone(), plan: plan.clone(), arm, marks });
        }
    }
    cards
}

/// Gives those of `marks` that have no score what `arm` of `digest` has for them.
async fn fill(
    marks: &mut [Mark],
    digest: &Digest,
    plan: &Plan,
    arm: usize,
    shown: &Experiment,
    checker: &impl Checker,
) {
    if marks.iter().all(|mark| mark.score().is_some()) {
        return;
    }
    let pairs = digest.pairs(shown);
    for (at, known) in marks.iter_mut().enumerate().filter(|(_, mark)| mark.score().is_none()) {
        let (case, repeat) = (at / plan.repeats(), at % plan.repeats());
        let Some(own) = pairs[case] else { continue };
        let run = plan.runs_of(own).start + repeat * plan.arms.len() + arm;
        match mark(digest, plan, run, shown, case, checker).await {
            Mark::Absent => {}
            found => *known = found,
        }
    }
}

/// Chosen by the design and never by the results.
fn lead(strategies: &[Strategy]) -> Strategy {
    strategies.iter().copied().max_by_key(|it| *it == Strategy::Reflexion).unwrap_or_default()
}

/// How `run` of `digest` fares as `case` of `shown`.
async fn mark(
    digest: &Digest,
    plan: &Plan,
    run: usize,
    shown: &Experiment,
    case: usize,
    checker: &impl Checker,
) -> Mark {
    let (own, marking) = (plan.locate(run).0, shown.markings().cases[case]);
    let is_same = digest.markings.cases[own] == marking;
    match &digest.scores[run] {
        Some(score) if is_same => return Mark::Scored(score.clone()),
        None if is_same || digest.had[run].replies.is_empty() => return Mark::Absent,
        _ => {}
    }
    if let Some((_, mark)) = digest.rescored.borrow().get(&run).filter(|it| it.0 == marking) {
        return mark.clone();
    }
    // Its variables may since have been given other names.
    let mut given = shown.plan.recipe.cases[case].clone();
    given.vars.extend(json::parse_stored::<Vars>(&digest.inputs.told[own]).unwrap_or_default());
    let schemas = Schemas::of([&plan.recipe, &digest.plan.recipe], &given.vars);
    let (record, draw) = (plan.record_on(run, given), plan.draw(run, &digest.inputs));
    let record = replay_own(plan, record, checker, &draw, &digest.had[run], &schemas).await;
    let mark = match record.is_finished() {
        true => Score::of(&Tally::of(&record, &shown.pool)).map_or(Mark::Absent, Mark::Scored),
        false => Mark::NeedsCalls,
    };
    // A check that broke down may work the next time.
    if mark != Mark::Absent {
        digest.rescored.borrow_mut().insert(run, (marking, mark.clone()));
    }
    mark
}

impl Card {
    pub fn score(&self, case: usize, repeat: usize) -> Option<&Score> {
        self.marks[case * self.plan.repeats() + repeat].score()
    }
}

impl Mark {
    pub fn score(&self) -> Option<&Score> {
        if let Mark::Scored(score) = self { Some(score) } else { None }
    }
}

impl Duel {
    /// Only the repeats that both have count, so that neither has more chances.
    pub fn of(before: &Card, after: &Card) -> Self {
        let (repeats, mut duel) =
            (before.plan.repeats().min(after.plan.repeats()), Self::default());
        for case in 0..before.marks.len() / before.plan.repeats() {
            let both = |repeat: usize| {
                let (was, is) = before.score(case, repeat).zip(after.score(case, repeat))?;
                Some((repeat, i32::from(is.solved) - i32::from(was.solved)))
            };
            let gains: Vec<_> = (0..repeats).filter_map(both).collect();
            let way = gains.iter().map(|(_, gain)| gain).sum::<i32>().signum();
            duel.cases += usize::from(!gains.is_empty());
            if let Some((repeat, _)) = gains.iter().find(|(_, gain)| way != 0 && *gain == way) {
                let list = if way > 0 { &mut duel.fixed } else { &mut duel.broken };
                list.push((case, *repeat));
            }
        }
        Self { p: stats::sign_test(duel.fixed.len(), duel.broken.len()), ..duel }
    }
}
