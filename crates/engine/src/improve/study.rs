//! All that the search may read of the cases, which is the learning part: its inputs and its labels.

use std::collections::BTreeMap;

use serde_json::Value;

use super::refusals::says;
use super::tuning::*;
use crate::templates;
use reflexion_core::improve::{self, Cause, Split};
use reflexion_core::recipe::{
    Actor, Case, Check, CheckKind, Named, Recipe, Rule, Task, Voice, is_conversation, json,
    template,
};
use reflexion_core::text::both_ends;

/// Where a case has an expected value: a type of check, and perhaps a field.
pub(super) type Slot = (String, Option<String>);

pub(super) struct Study {
    /// The recipe without any case.
    pub recipe: Recipe,
    /// The person's instructions with their variables unfilled, and the values that all cases share.
    pub instructions: String,
    /// In the order in which to run them.
    pub cases: Vec<Studied>,
    /// The slots whose values are a small set of labels, each with that set.
    pub labels: BTreeMap<Slot, Vec<String>>,
    /// Whether a case's prompt and answer alone make an example.
    pub takes_examples: bool,
}

pub(super) struct Studied {
    pub case: usize,
    pub input: String,
    /// The same, shortened for the proposer.
    pub shown: String,
    pub task: Task,
    pub expected: Vec<(Slot, String)>,
}

pub(super) fn slot_of(cause: &Cause) -> Slot {
    (cause.check.clone(), cause.field.clone())
}

/// What two spellings of one label have in common.
pub(super) fn plain(label: &str) -> String {
    label.trim().to_lowercase()
}

pub(super) fn checks(task: &Task) -> impl Iterator<Item = &Check> {
    task.visible.iter().chain(&task.hidden)
}

/// The answer that `check` holds. Of several that it accepts, that is the first.
pub(super) fn answer_of(check: &Check) -> Option<String> {
    let first = check.value.get(0).filter(|_| check.kind == CheckKind::ExactMatch);
    let whole = check.expected_answer()?;
    Some(first.map_or(whole, |first| template::as_text(first).into_owned()))
}

/// The values that the checks of `task` want.
pub(super) fn expected(task: &Task) -> Vec<(Slot, String)> {
    let mut found = Vec::new();
    for check in checks(task).filter(|check| !check.negated) {
        let name = check.type_name();
        if let Ok(Rule::Fields(labels)) = check.rule() {
            let labelled = labels.into_iter().map(|(path, label)| {
                ((name.clone(), Some(path)), template::as_text(&label).into_owned())
            });
            found.extend(labelled);
            continue;
        }
        // These hold a label only where their value is one of a few, which is seen later.
        let is_alone = checks(task).filter(|other| other.kind == check.kind).count() == 1;
        let may_be = is_alone && ["contains", "icontains", "starts-with"].contains(&name.as_str());
        let part = check.value.as_str().filter(|_| may_be).map(String::from);
        found.extend(answer_of(check).or(part).map(|value| ((name, None), value)));
    }
    found
}

impl Studied {
    pub fn expects(&self, slot: &Slot) -> Option<&str> {
        self.expected.iter().find(|(own, _)| own == slot).map(|(_, value)| value.as_str())
    }
}

impl Study {
    pub fn of(recipe: &Recipe, split: &Split) -> Self {
        let numbers: Vec<_> = split.distinct(&split.learn).into_iter().take(MOST_STUDIED).collect();
        let inputs: Vec<_> = numbers.iter().map(|case| improve::inputs(recipe, *case)).collect();
        // A value that every case has says nothing of one case, and belongs to the instructions.
        let first = inputs.first().into_iter().flatten();
        let shared = Vec::from_iter(first.filter(|it| inputs.iter().all(|own| own.contains(it))));
        // So does a system turn that every conversation opens with.
        let openings = inputs.iter().map(|own| own.iter().find_map(|(_, value)| opening(value)));
        let common = openings.reduce(|a, b| a.filter(|it| Some(it) == b.as_ref())).flatten();
        let studied = |(case, own): (&usize, &Vec<(String, String)>)| {
            let own = Vec::from_iter(own.iter().filter(|named| !shared.contains(named)));
            let lines = |text: &dyn Fn(&str) -> String| match own[..] {
                [(_, value)] => text(value),
                ref all => {
                    Vec::from_iter(all.iter().map(|(name, it)| format!("{name}: {}", text(it))))
                        .join("\n")
                }
            };
            let (input, shown) = (lines(&str::to_owned), lines(&|it| shown(it, common.is_some())));
            let task = templates::task(recipe, *case).ok()?;
            Some(Studied { case: *case, input, shown, expected: expected(&task), task })
        };
        let mut cases: Vec<_> = numbers.iter().zip(&inputs).filter_map(studied).collect();
        let instructions = instructions(recipe, common.as_ref(), &shared);
        let labels = label_sets(&cases, &plain(&instructions));
        if let Some(slot) = labels.keys().next() {
            // Each label in turn, so that a short survey meets them all.
            let mut met = BTreeMap::<_, usize>::new();
            let mut turn = |it: &Studied| {
                *met.entry(it.expects(slot).map(plain)).and_modify(|n| *n += 1).or_default()
            };
            let mut turns: Vec<_> = cases.into_iter().map(|it| (turn(&it), it)).collect();
            turns.sort_by_key(|(turn, _)| *turn);
            cases = turns.into_iter().map(|(_, it)| it).collect();
        }

        // Examples go after such a system turn.
        let opening = usize::from(common.is_some() && recipe.leaves_system_to_cases());
        let is_all_in_prompt = |Studied { task, .. }: &Studied| {
            (&task.system, &task.turns) == (&cases[0].task.system, &cases[0].task.turns)
                && task.turns.len() <= recipe.messages.len().max(opening)
                && task.given.is_empty()
                && !task.ends_in_turn
        };
        let takes_examples = recipe.actor == Actor::Direct && cases.iter().all(is_all_in_prompt);
        let recipe = recipe.with_case(Case::default());
        Self { recipe, instructions, cases, labels, takes_examples }
    }

    pub fn case(&self, case: usize) -> Option<&Studied> {
        self.cases.iter().find(|it| it.case == case)
    }
}

/// Without the example turns, which may be cases that an earlier Improve learnt from.
fn instructions(recipe: &Recipe, opening: Option<&String>, shared: &[&(String, String)]) -> String {
    let turns = recipe.messages.iter().filter(|turn| turn.role == Voice::System);
    let texts = opening.into_iter().chain([&recipe.system]).chain(turns.map(|turn| &turn.content));
    let texts = texts.chain([&recipe.prompt]).map(|text| text.trim());
    let says_something = |text: &&str| !text.is_empty() && template::sole_variable(text).is_none();
    let values = shared.iter().map(|(name, value)| format!("{name}: {value}"));
    let lines = texts.filter(says_something).map(String::from).chain(values);
    Vec::from_iter(lines).join("\n")
}

/// The system turn that a conversation opens with.
fn opening(value: &str) -> Option<String> {
    let turns = template::as_data(value).filter(is_conversation)?;
    let opens = turns[0]["role"] == "system" && turns.get(1).is_some();
    opens.then(|| template::as_text(&turns[0]["content"]).into_owned())
}

/// One variable's value. Of a conversation, that is its last turns.
fn shown(value: &str, skips_opening: bool) -> String {
    let turns = template::as_data(value).filter(is_conversation);
    let Some(turns) = turns.as_ref().and_then(Value::as_array) else {
        return both_ends(value.trim(), SHOWN_INPUT);
    };
    let said = |turn: &Value| both_ends(&template::as_text(&turn["content"]), SHOWN_INPUT);
    let line = |turn: &Value| format!("{}: {}", template::as_text(&turn["role"]), said(turn));
    let skipped = usize::from(skips_opening && opening(value).is_some());
    let last = &turns[turns.len().saturating_sub(SHOWN_TURNS).max(skipped)..];
    match last {
        [only] if only["role"] == "user" => said(only),
        _ => Vec::from_iter(last.iter().map(line)).join("\n"),
    }
}

fn label_sets(cases: &[Studied], instructions: &str) -> BTreeMap<Slot, Vec<String>> {
    let mut values = BTreeMap::<&Slot, BTreeMap<String, (&str, usize)>>::new();
    for (slot, value) in cases.iter().flat_map(|it| &it.expected) {
        values.entry(slot).or_default().entry(plain(value)).or_insert((value.trim(), 0)).1 += 1;
    }
    let mut sets = BTreeMap::new();
    for (slot, counted) in values {
        // A whole answer may be a rating, but amounts, times and codes in a field only happen to repeat.
        let holds_amounts = slot.1.is_some() || slot.0 == CheckKind::FinalNumber.name();
        let is_label = |(label, _): &(&str, usize)| {
            let is_named = json::number(label).is_none() && instructions.contains(&plain(label));
            let is_amount = holds_amounts && label.contains(char::is_numeric) && !is_named;
            label.chars().count() <= LONGEST_LABEL && !is_amount
        };
        let singles = counted.values().filter(|(_, count)| *count == 1).count();
        let are_few = counted.len() <= MOST_LABELS && 2 * singles <= counted.len();
        let are_listed =
            counted.keys().all(|it| json::number(it).is_none() && says(instructions, it));
        if counted.len() >= 2 && (are_few || are_listed) && counted.values().all(is_label) {
            sets.insert(
                slot.clone(),
                counted.values().map(|(label, _)| (*label).to_owned()).collect(),
            );
        }
    }
    sets
}
