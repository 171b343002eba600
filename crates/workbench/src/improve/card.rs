//! One thing that was tried, as its card shows it.

use reflexion_core::improve::{
    self, Additions, Decision, Fault, Mark, Pair, Purpose, State, Step, Tally,
};
use reflexion_core::named;
use reflexion_core::recipe::Recipe;
use reflexion_core::text::{Message, excerpt};

/// Characters of an input or an answer in a row.
const LONGEST: usize = 300;

named! {
    /// How a case fared under the prompt that is tried.
    pub enum Change {
        Fixed = "fixed",
        Broken = "broken",
        Better = "better",
        Worse = "worse",
        StillSolved = "still-solved",
        StillFailed = "still-failed",
        NotRun = "not-run",
    }
}

impl Change {
    pub fn of(state: &State, prompt: usize, Pair { case, against }: Pair) -> Self {
        let Some((before, after)) = state.mark(against, case).zip(state.mark(prompt, case)) else {
            return Change::NotRun;
        };
        match (before.solved, after.solved) {
            (false, true) => Change::Fixed,
            (true, false) => Change::Broken,
            _ if after.score > before.score => Change::Better,
            _ if after.score < before.score => Change::Worse,
            (true, true) => Change::StillSolved,
            (false, false) => Change::StillFailed,
        }
    }
}

/// A case with two texts: what was expected and what came, or the answers before and after.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub case: usize,
    pub input: String,
    pub texts: [String; 2],
    pub change: Option<Change>,
}

impl Row {
    fn new(recipe: &Recipe, case: usize, texts: [&str; 2], change: Option<Change>) -> Self {
        let input = excerpt(&improve::input(recipe, case), LONGEST);
        Self { case, input, texts: texts.map(|text| excerpt(text, LONGEST)), change }
    }

    fn of_fault(recipe: &Recipe, case: usize, fault: &Fault) -> Self {
        let wanted = fault.expected.clone().or_else(|| fault.why.as_ref().map(Message::to_string));
        Self::new(recipe, case, [&wanted.unwrap_or_default(), &fault.got], None)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Card {
    pub title: Message,
    /// How many learning cases fail in the way that the rule is for, and those that it was written from.
    pub failing: Option<(usize, Vec<Row>)>,
    pub near_miss: Option<String>,
    pub added: Additions,
    pub removed: Additions,
    /// What the examples of those two cost in each call.
    pub example_tokens: [u64; 2],
    /// Each case that it may be tried on.
    pub cells: Vec<(usize, Change)>,
    pub tally: Tally,
    pub changes: Vec<Row>,
    /// The tone and the name of its decision.
    pub decision: Option<(&'static str, Message)>,
    pub refusal: Option<Message>,
}

impl Card {
    pub fn of(state: &State, recipe: &Recipe, step: &Step) -> Self {
        let [mut added, removed] = state.change(step);
        // One that is refused, or only just written, is in no prompt.
        if step.prompt.is_none() {
            added.rules.extend(step.rule.clone().filter(|rule| !rule.is_empty()));
        }
        let failing = step.group.as_ref().map(|group| {
            let row = |(case, fault): &(usize, Fault)| Row::of_fault(recipe, *case, fault);
            (group.count, group.shown.iter().map(row).collect())
        });
        let prompt = step.prompt.unwrap_or(step.from);
        let cell = |pair: &Pair| match step.counted.contains(&pair.case) {
            true => (pair.case, Change::of(state, prompt, *pair)),
            false => (pair.case, Change::NotRun),
        };
        Self {
            example_tokens: [&added, &removed].map(|it| state.example_tokens(&it.examples)),
            title: title(step),
            failing,
            near_miss: step.near_miss.clone(),
            added,
            removed,
            cells: step.pairs.iter().map(cell).collect(),
            tally: step.tally.clone(),
            changes: changes(state, recipe, prompt, &step.pairs, &step.tally),
            decision: verdict(step).map(|(tone, name, _)| (tone, name)),
            refusal: step.refusal.clone(),
        }
    }
}

fn title(step: &Step) -> Message {
    match (step.purpose, &step.group) {
        (Purpose::Rule, Some(group)) => group.cause.title(),
        (Purpose::Rule | Purpose::Confirm, _) => Message::new("improving.step.confirm"),
        (Purpose::Examples, _) => Message::new("improving.step.examples"),
        (Purpose::ExamplesAlone, _) => Message::new("improving.step.examples-alone"),
        (Purpose::Prune, _) => Message::new("improving.step.prune"),
        (Purpose::Edit, _) => Message::new("improving.step.edit"),
    }
}

/// The tone of a step's decision, its name, and a sentence for it.
pub fn verdict(step: &Step) -> Option<(&'static str, Message, Message)> {
    let Tally { cases, broken, worse, gain, .. } = &step.tally;
    // It lost nothing, and would have won on more of the same.
    let would_win = match step.purpose {
        Purpose::Rule => false,
        Purpose::Prune | Purpose::ExamplesAlone => true,
        _ => *gain > 0.0 || *cases == 0,
    };
    let (tone, name) = match (step.decision?, step.purpose) {
        (Decision::Dropped, _) if would_win && broken.is_empty() && worse.is_empty() => {
            ("quiet", "unsettled")
        }
        (Decision::Refused, _) if step.rule.as_ref().is_none_or(String::is_empty) => {
            ("quiet", "no-rule")
        }
        (Decision::Kept, Purpose::Prune) => ("good", "taken-out"),
        (Decision::Dropped, Purpose::Prune) => ("good", "needed"),
        (Decision::Kept, Purpose::Edit) => ("person", "scored"),
        (Decision::Kept, _) => ("good", "kept"),
        (Decision::Promising, _) => ("memory", "promising"),
        (Decision::NearMiss, _) => ("warn", "near-miss"),
        (Decision::Dropped, _) => ("bad", "dropped"),
        (Decision::Refused, _) => ("bad", "refused"),
        (Decision::Abandoned, _) => ("quiet", "abandoned"),
    };
    let said = |group: &str| Message::new(&format!("improving.{group}.{name}"));
    Some((tone, said("decision"), said("decided")))
}

/// The cases of `tally` that changed under `prompt`, the broken ones first.
pub fn changes(
    state: &State,
    recipe: &Recipe,
    prompt: usize,
    pairs: &[Pair],
    tally: &Tally,
) -> Vec<Row> {
    let row = |case: &usize| {
        let pair = *pairs.iter().find(|pair| pair.case == *case)?;
        let answer = |prompt| state.mark(prompt, *case).map(|mark: &Mark| mark.answer.as_str());
        let texts = [answer(pair.against)?, answer(prompt)?];
        Some(Row::new(recipe, *case, texts, Some(Change::of(state, prompt, pair))))
    };
    let Tally { broken, fixed, worse, better, .. } = tally;
    [broken, fixed, worse, better].into_iter().flatten().filter_map(row).collect()
}

/// The last few of `cases` that the prompt so far has failed.
pub fn latest_failures(state: &State, recipe: &Recipe, cases: &[usize]) -> Vec<Row> {
    let row = |case: &usize| {
        Some(Row::of_fault(recipe, *case, state.mark(state.working, *case)?.faults.first()?))
    };
    let mut rows: Vec<_> = cases.iter().rev().filter_map(row).take(4).collect();
    rows.reverse();
    rows
}
