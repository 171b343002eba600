//! Before the start: whether a recipe can be improved, its three parts, and what the cap pays for.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::tuning::*;
use crate::compare::sign_test;
use crate::{replies, templates};
use reflexion_core::improve::{self, Options, Outlook, Split};
use reflexion_core::recipe::{Case, Named, Problem, Recipe, Strategy};
use reflexion_core::text::Message;

/// The recipe as Improve runs it: one try of each case, which nothing but its checks decides.
pub(super) fn first_tries(document: &Value) -> Result<Recipe, Message> {
    let mut document = document.clone();
    if let Some(keys) = document.as_object_mut() {
        keys.insert("strategy".into(), Strategy::Single.name().into());
        for key in ["self_tests", "ask_for_hints", "stop"] {
            keys.shift_remove(key);
        }
    }
    let recipe = Recipe::read(&document).map_err(|problems| {
        match problems.iter().find(|it| !it.message.says("recipe.no-checks")) {
            Some(_) => Problem::listed(&problems),
            None => Message::new("improve.no-labels"),
        }
    })?;
    let judges_by_hand = |case| recipe.checks_of(case).any(|check| recipe.is_for_person(check));
    if recipe.roles.reflector.human
        || recipe.needs_person(0)
        || (0..recipe.cases.len()).any(judges_by_hand)
    {
        return Err(Message::new("improve.needs-person"));
    }
    Ok(recipe)
}

/// What an Improve of this recipe's `document` would be, or what it lacks.
pub fn outlook(document: &Value, options: Options) -> Result<Outlook, Message> {
    let recipe = first_tries(document)?;
    // The keys that it ignores are saved with it, and must be readable then.
    Recipe::read_stored(document)?;
    // A case that cannot fill its task must not come to light after others were paid for.
    for (place, text) in recipe.wordings() {
        if let Some(message) = templates::lint(text, &recipe) {
            return Err(Problem::listed(&[Problem { place, message }]));
        }
    }
    let inputs = shuffled(&recipe, options.seed);
    if inputs.len() < LEAST_INPUTS {
        let lack = match inputs.len() < recipe.cases.len() {
            true => Message::new("improve.few-inputs").with("cases", recipe.cases.len()),
            false => Message::new("improve.few-cases"),
        };
        let lack = lack.with("found", inputs.len()).with("least", LEAST_INPUTS);
        return Err(lack.with("more", LEAST_INPUTS - inputs.len()));
    }
    let share = |share: f64| (share * inputs.len() as f64).round() as usize;
    let (sealed, rest) = inputs.split_at(share(SEALED_SHARE));
    let (choose, learn) = rest.split_at(share(CHOOSING_SHARE));
    // A case that the prompt has as an example proves nothing about it.
    let is_turn = |input: &Input| {
        let task = templates::task(&recipe, input.cases[0]).ok();
        task.is_some_and(|it| it.earlier_turns().iter().any(|turn| turn.content == it.prompt))
    };
    let turns = recipe.messages.iter().map(|turn| turn.content.as_str());
    let written = key_of([recipe.system.as_str(), &recipe.prompt].into_iter().chain(turns));
    let mut holders = BTreeMap::<&str, usize>::new();
    for value in inputs.iter().flat_map(|input| &input.values) {
        *holders.entry(value).or_default() += 1;
    }
    let is_example = |input: &Input| {
        // A value that others have too, such as a topic, may stand in the prompt for its own sake.
        let mut own = input.values.iter().filter(|value| holders[value.as_str()] == 1);
        let is_quoted = |text: &String| text.len() >= QUOTED_INPUT && written.contains(text);
        is_quoted(&input.key) || own.any(is_quoted) || !recipe.messages.is_empty() && is_turn(input)
    };
    let [sealed, choose] = [sealed, choose]
        .map(|part| Vec::from_iter(part.iter().filter(|it| !is_example(it)).cloned()));

    // Only some of the cases may have a judge, and every try is planned as the dearest.
    let calls_of = |case: &Case| recipe.with_case(case.clone()).call_limit(0);
    let case_calls = recipe.cases.iter().map(calls_of).max().unwrap_or(1).max(1) as usize;
    let runs_for =
        |count: usize| 2 * sealed.iter().take(count).map(|it| it.sealed().len()).sum::<usize>();
    let (mut seals, mut chooses) = (sealed.len().min(MOST_SEALED), choose.len().min(MOST_CHOOSING));
    let by_default = (runs_for(seals) + DEFAULT_RUNS.max(DEFAULT_PARTS * chooses)) * case_calls;
    let max_calls = options.max_calls.unwrap_or(by_default as u32);

    let (runs, least_search) = (max_calls as usize / case_calls, LEAST_PARTS * LEAST_CHOOSING);
    if runs < runs_for(LEAST_SEALED) + least_search {
        let least = (runs_for(LEAST_SEALED) + least_search) * case_calls;
        return Err(Message::new("improve.few-calls").with("cap", max_calls).with("least", least));
    }
    let room = ((runs as f64 * SEALED_OF_CAP) as usize).min(runs - least_search);
    while seals > LEAST_SEALED && runs_for(seals) > room {
        seals -= 1;
    }
    chooses = chooses.min((runs - runs_for(seals)) / LEAST_PARTS);

    let mut notes = Vec::new();
    let cut = |note: Message, used: usize, all: usize| note.with("used", used).with("all", all);
    if seals < sealed.len() {
        notes.push(cut(Message::new("improve.cut.sealed"), seals, sealed.len()));
    }
    if chooses < choose.len() {
        notes.push(cut(Message::new("improve.cut.choosing"), chooses, choose.len()));
    }
    if seals < sealed.len().min(MOST_SEALED) || chooses < choose.len().min(MOST_CHOOSING) {
        notes.push(Message::new("improve.cut.by-cap"));
    }
    let studied = choose[..chooses].iter().chain(learn.iter().take(MOST_STUDIED));
    Ok(Outlook {
        split: parts(&sealed[..seals], &choose[..chooses], learn, &inputs),
        max_calls,
        sealed_calls: (runs_for(seals) * case_calls) as u32,
        case_calls: case_calls as u32,
        smallest_gain: (1..=seals).find(|fixed| sign_test(*fixed, 0) < 0.05),
        notes,
        seals: sealed[..seals].iter().map(Input::seal).collect(),
        studied: studied.map(Input::seal).collect(),
        seen_before: 0,
    })
}

/// The cases that have one input.
#[derive(Clone)]
struct Input {
    key: String,
    /// The same, a variable at a time.
    values: BTreeSet<String>,
    cases: Vec<usize>,
}

impl Input {
    fn seal(&self) -> String {
        replies::hex(&self.key)[..16].to_owned()
    }

    fn sealed(&self) -> &[usize] {
        &self.cases[..self.cases.len().min(MOST_TWINS)]
    }
}

/// In an order that depends on nothing but the seed and the inputs: not on the prompt, the labels or
/// the order of the cases.
fn shuffled(recipe: &Recipe, seed: u32) -> Vec<Input> {
    let mut inputs = BTreeMap::<Vec<u8>, Input>::new();
    for case in 0..recipe.cases.len() {
        let mut values = improve::inputs(recipe, case);
        values.sort();
        let key = key_of(values.iter().map(|(_, value)| value.as_str()));
        let hash = Sha256::digest(format!("{seed}\n{key}")).to_vec();
        let values = values.iter().map(|(_, value)| key_of([value.as_str()].into_iter())).collect();
        inputs.entry(hash).or_insert(Input { key, values, cases: Vec::new() }).cases.push(case);
    }
    inputs.into_values().collect()
}

/// In lower case, and with single spaces.
fn key_of<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    Vec::from_iter(texts.flat_map(str::split_whitespace)).join(" ").to_lowercase()
}

fn parts(sealed: &[Input], choose: &[Input], learn: &[Input], all: &[Input]) -> Split {
    let cases =
        |part: &[Input]| Vec::from_iter(part.iter().flat_map(|it| it.cases.iter().copied()));
    let (learn, choose) = (cases(learn), cases(choose));
    let sealed: Vec<_> = sealed.iter().flat_map(Input::sealed).copied().collect();
    let mut unused = cases(all);
    let mut is_used = vec![false; unused.len()];
    learn.iter().chain(&choose).chain(&sealed).for_each(|case| is_used[*case] = true);
    unused.retain(|case| !is_used[*case]);
    let twins = all.iter().flat_map(|it| it.cases[1..].iter().map(|twin| (*twin, it.cases[0])));
    Split { learn, choose, sealed, unused, twins: twins.collect() }
}
