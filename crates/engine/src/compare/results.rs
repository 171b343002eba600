//! The figures of an experiment: for each arm, and for each against a baseline.

use super::stats::{self, Share};
use super::{Experiment, Plan, Status, Tally};
use reflexion_core::experiment::{Lens, Prices};
use reflexion_core::recipe::{Named, Strategy};
use reflexion_core::record::FailureClass;

pub struct Results {
    pub baseline: usize,
    /// The arm that the one sentence is about.
    pub focus: Option<usize>,
    pub arms: Vec<Standing>,
    /// Each arm against the baseline.
    pub pairings: Vec<Pairing>,
    /// How many of those have a p, and so how many each p is corrected for.
    pub comparisons: usize,
}

/// `hits` of `total`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ratio(pub usize, pub usize);

/// One arm, over the runs that did not end in an error.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Standing {
    pub errors: usize,
    pub solved: Ratio,
    /// One for each trial that the arm can have, and after which every answer was graded.
    pub curve: Vec<Point>,
    /// For each trial, the runs whose latest attempt then had each class of household failure.
    pub classes: Vec<[usize; 2]>,
    pub first_trial: Ratio,
    pub recovery: Ratio,
    pub exhaustion: Ratio,
    pub multiplier: Option<f64>,
    pub false_pass: Ratio,
    pub flips: usize,
    pub calls: u64,
    pub tokens: u64,
    pub estimated: bool,
    pub cost: Option<f64>,
    pub steered: bool,
    /// Some earlier answer was not seen by the hidden checks, so flips are unknown.
    pub ungraded: bool,
}

/// Had every run been stopped after one trial.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub trial: usize,
    pub solved: Share,
    /// The mean of a run.
    pub tokens: f64,
}

/// One arm against another, case by case.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pairing {
    pub cases: usize,
    pub wins: usize,
    pub losses: usize,
    /// Pairs of runs in which either ended in an error.
    pub dropped: usize,
    /// How many more cases it solved. With repeats, a case counts for its share of them.
    pub gain: f64,
    pub solved: f64,
    /// Corrected for all the comparisons with the baseline.
    pub p: f64,
    pub token_ratio: Option<f64>,
}

/// For each case and each of its repeats, a tally for every arm.
type Cases<'a> = Vec<Vec<Vec<&'a Tally>>>;

impl Results {
    /// Only groups in which every arm has finished count. Passes finish first, and would flatter.
    pub fn of(experiment: &Experiment, lens: &Lens) -> Self {
        let (plan, statuses) = (&experiment.plan, experiment.statuses());
        let count = plan.arms.len();
        let cases = statuses.chunks(count * plan.repeats()).map(|case| {
            case.chunks(count)
                .filter_map(|group| group.iter().map(Status::tally).collect())
                .collect()
        });
        let cases: Cases = cases.collect();
        let baseline = lens.baseline.filter(|arm| *arm < count).unwrap_or_else(|| baseline(plan));
        let trials = |arm: usize| plan.arms[arm].recipe.trial_limit() as usize;
        let mut pairings: Vec<_> = (0..count).map(|arm| pairing(&cases, arm, baseline)).collect();
        let tested: Vec<_> =
            (0..count).filter(|arm| *arm != baseline && pairings[*arm].cases > 0).collect();
        let family: Vec<_> = tested.iter().map(|arm| pairings[*arm].p).collect();
        tested.iter().zip(stats::holm(&family)).for_each(|(arm, p)| pairings[*arm].p = p);
        Self {
            baseline,
            focus: focus(plan, baseline),
            arms: (0..count).map(|arm| standing(&cases, arm, trials(arm), &lens.prices)).collect(),
            pairings,
            comparisons: tested.len(),
        }
    }
}

/// Plain retry, or else the nearest thing to it.
fn baseline(plan: &Plan) -> usize {
    let wanted = [Strategy::Retry, Strategy::Single, Strategy::LastAttempt, Strategy::Feedback];
    let position = |wanted| plan.arms.iter().position(|arm| arm.recipe.strategy == wanted);
    wanted.into_iter().find_map(position).unwrap_or(0)
}

/// Chosen by the design and never by the results, as the best of several would look too good.
fn focus(plan: &Plan, baseline: usize) -> Option<usize> {
    let base = &plan.arms[baseline];
    let others = plan.arms.iter().enumerate().filter(|(arm, _)| *arm != baseline);
    let nearest = others.max_by_key(|(_, arm)| {
        let is_alike = (arm.model, arm.prompt) == (base.model, base.prompt);
        (is_alike, arm.recipe.strategy == Strategy::Reflexion)
    });
    nearest.map(|(arm, _)| arm)
}

fn standing(cases: &Cases, arm: usize, trials: usize, prices: &Prices) -> Standing {
    let is_sound = |tally: &&Tally| tally.error.is_none();
    let by_case = cases.iter().map(|case| case.iter().map(|arms| arms[arm]).filter(is_sound));
    let by_case: Vec<Vec<&Tally>> = by_case.map(Vec::from_iter).filter(|c| !c.is_empty()).collect();
    let runs = by_case.concat();

    let count = |holds: fn(&Tally) -> bool| runs.iter().filter(|run| holds(run)).count();
    let of_all = |holds| Ratio(count(holds), runs.len());
    let mean_tokens = |holds: fn(&Tally) -> bool| {
        let total: u64 = runs.iter().filter(|run| holds(run)).map(|run| run.tokens()).sum();
        (total > 0).then(|| total as f64 / count(holds) as f64)
    };
    let point = |trial: usize| {
        let hits = |case: &Vec<&Tally>| {
            let hits = case.iter().filter(|run| run.after(trial).solved == Some(true)).count();
            (hits as u32, case.len() as u32)
        };
        let tokens: u64 = runs.iter().map(|run| run.after(trial).tokens).sum();
        let solved = stats::share(&by_case.iter().map(hits).collect::<Vec<_>>());
        Point { trial, solved, tokens: tokens as f64 / runs.len() as f64 }
    };
    let is_known = |trial: &usize| runs.iter().all(|run| run.after(*trial).solved.is_some());
    let classes = |trial| {
        let failed =
            |class| runs.iter().filter(|run| run.after(trial).class == Some(class)).count();
        std::array::from_fn(|at| failed(FailureClass::ALL[at]))
    };
    let looped = mean_tokens(|run| run.trials() > 1);
    let at_once = mean_tokens(|run| run.trials() == 1 && run.visible_passed);
    Standing {
        errors: cases.iter().map(Vec::len).sum::<usize>() - runs.len(),
        solved: of_all(|run| run.solved),
        curve: (1..=trials)
            .filter(|trial| !runs.is_empty() && is_known(trial))
            .map(point)
            .collect(),
        classes: (1..=trials).filter(|_| !runs.is_empty()).map(classes).collect(),
        first_trial: if is_known(&1) { of_all(Tally::solved_first) } else { Ratio(0, 0) },
        recovery: Ratio(count(Tally::recovered), count(|run| run.failed_first)),
        exhaustion: of_all(|run| run.reached_limit && !run.solved),
        multiplier: looped.zip(at_once).map(|(looped, at_once)| looped / at_once),
        false_pass: Ratio(count(Tally::is_false_pass), count(Tally::may_be_false_pass)),
        flips: count(Tally::flipped),
        calls: runs.iter().map(|run| u64::from(run.calls)).sum(),
        tokens: runs.iter().map(|run| run.tokens()).sum(),
        estimated: count(Tally::is_estimated) > 0,
        cost: runs.iter().map(|run| cost(run, prices)).sum::<Option<f64>>(),
        steered: count(|run| run.steered) > 0,
        ungraded: count(|run| run.by_trial.iter().any(|stage| stage.solved.is_none())) > 0,
    }
}

/// The server's own figure, or else by the person's prices.
pub(super) fn cost(run: &Tally, prices: &Prices) -> Option<f64> {
    let each = run.spend.iter().map(|spend| {
        let priced = |[sent, written]: &[f64; 2]| {
            (spend.prompt as f64 * sent + spend.completion as f64 * written) / 1e6
        };
        spend.cost.or_else(|| prices.get(&spend.model).map(priced))
    });
    each.sum()
}

fn pairing(cases: &Cases, arm: usize, baseline: usize) -> Pairing {
    let (mut pairing, mut tokens) = (Pairing::default(), [0, 0]);
    for case in cases {
        let pairs = case.iter().map(|arms| [arms[arm], arms[baseline]]);
        let pairs: Vec<_> =
            pairs.filter(|pair| pair.iter().all(|run| run.error.is_none())).collect();
        let [ours, theirs] = [0, 1].map(|side| {
            tokens[side] += pairs.iter().map(|pair| pair[side].tokens()).sum::<u64>();
            pairs.iter().filter(|pair| pair[side].solved).count()
        });
        pairing.dropped += case.len() - pairs.len();
        pairing.cases += usize::from(!pairs.is_empty());
        pairing.wins += usize::from(ours > theirs);
        pairing.losses += usize::from(ours < theirs);
        pairing.solved += ours as f64 / pairs.len().max(1) as f64;
        pairing.gain += (ours as f64 - theirs as f64) / pairs.len().max(1) as f64;
    }
    Pairing {
        p: stats::sign_test(pairing.wins, pairing.losses),
        token_ratio: (tokens[1] > 0).then(|| tokens[0] as f64 / tokens[1] as f64),
        ..pairing
    }
}
