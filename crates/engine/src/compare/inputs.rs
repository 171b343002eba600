//! A case's input: the variables that its task is told. A case is known by it from version to version.

use std::borrow::Cow;
use std::collections::HashMap;
use std::rc::Rc;

use serde_json::Value;

use super::Plan;
use reflexion_core::recipe::{Vars, is_conversation, json, template};

/// Reads the input of any case, as one plan's wordings would take it.
pub(super) struct Reader {
    wordings: Vec<String>,
    /// A task whose check brings its venue is all in that check.
    has_own_venue: bool,
}

/// The inputs of one plan's cases.
pub(super) struct Inputs {
    pub reader: Reader,
    /// By case, as JSON.
    pub told: Vec<Rc<str>>,
    /// By case, how many before it have the same input.
    pub twins: Vec<usize>,
    pub cases: HashMap<Rc<str>, Vec<usize>>,
}

impl Reader {
    pub fn of(plan: &Plan) -> Self {
        let own = plan.recipe.wordings().into_iter().map(|(_, text)| text);
        let all = own.chain(plan.design.prompts.iter().map(String::as_str));
        let may_tell = |text: &&str| text.contains("{{") || text.contains("{%");
        let wordings = all.filter(may_tell).map(String::from).collect();
        Self { wordings, has_own_venue: plan.recipe.has_own_venue() }
    }

    pub fn told(&self, vars: &Vars) -> Vars {
        let told: Vars = self.wordings.iter().flat_map(|it| template::given(it, vars)).collect();
        let mut told = if told.is_empty() && self.has_own_venue { vars.clone() } else { told };
        told.sort_keys();
        told
    }
}

impl Inputs {
    pub fn of(plan: &Plan) -> Self {
        let (reader, mut cases) = (Reader::of(plan), HashMap::<Rc<str>, Vec<usize>>::new());
        let (mut told, mut twins) = (Vec::new(), Vec::new());
        for (at, case) in plan.recipe.cases.iter().enumerate() {
            let input: Rc<str> = json::write(&reader.told(&case.vars)).into();
            let same = cases.entry(input.clone()).or_default();
            twins.push(same.len());
            same.push(at);
            told.push(input);
        }
        Self { reader, told, twins, cases }
    }

    /// For each case of `plan`, whose inputs are `theirs`, the case here that was asked the same.
    pub fn paired_with(&self, plan: &Plan, theirs: &Inputs) -> Vec<Option<usize>> {
        let as_read_here =
            plan.recipe.cases.iter().map(|case| json::write(&self.reader.told(&case.vars)));
        let by_name = pair(&self.cases, as_read_here);
        if by_name.iter().any(Option::is_some) {
            return by_name;
        }
        // The variables may have been given other names.
        let mut by_values = HashMap::<Rc<str>, Vec<usize>>::new();
        for (at, told) in self.told.iter().enumerate() {
            by_values.entry(values(told).into()).or_default().push(at);
        }
        pair(&by_values, theirs.told.iter().map(|told| values(told)))
    }
}

/// The second case with an input goes with the second that has it.
fn pair(
    known: &HashMap<Rc<str>, Vec<usize>>,
    inputs: impl Iterator<Item = String>,
) -> Vec<Option<usize>> {
    let mut left: HashMap<&str, _> = HashMap::new();
    let find = |input: String| {
        let (input, cases) = known.get_key_value(input.as_str())?;
        left.entry(&**input).or_insert_with(|| cases.iter()).next().copied()
    };
    inputs.map(find).collect()
}

fn values(told: &str) -> String {
    let vars: Vars = json::parse_stored(told).unwrap_or_default();
    let mut values: Vec<_> = vars.values().map(Value::to_string).collect();
    values.sort_unstable();
    values.join("\n")
}

/// A conversation is known by its last turn, which is the one that was answered.
pub(super) fn as_read(value: &Value) -> Cow<'_, str> {
    let last = value.as_array().filter(|_| is_conversation(value)).and_then(|turns| turns.last());
    template::as_text(last.map_or(value, |turn| &turn["content"]))
}
