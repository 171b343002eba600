//! What an answer is held to: the checks, the judge and the case's labels.

use crate::compare::Plan;
use crate::replies::fingerprint;
use reflexion_core::recipe::prompts::Prompt;
use reflexion_core::recipe::{Check, Recipe, RoleSettings};

/// As fingerprints. A verdict stands wherever its case's is the same.
#[derive(Clone)]
pub struct Markings {
    /// Of what all cases have in common.
    shared: u128,
    /// Whether a judge has a say in any case.
    pub is_judged: bool,
    pub cases: Vec<u128>,
}

impl Markings {
    pub fn of(plan: &Plan) -> Self {
        let is_judged = plan.recipe.uses(Prompt::Judge);
        let shared = fingerprint(&(&plan.recipe.checks, is_judged.then(|| judge(plan))));
        let cases = (0..plan.cases()).map(|case| of_case(shared, plan, case)).collect();
        Self { shared, is_judged, cases }
    }

    /// For `plan`, in which only `case` differs.
    pub fn revised(&self, plan: &Plan, case: usize) -> Self {
        let mut revised = self.clone();
        revised.cases[case] = of_case(self.shared, plan, case);
        revised
    }
}

fn of_case(shared: u128, plan: &Plan, case: usize) -> u128 {
    shared ^ fingerprint(&plan.recipe.cases[case])
}

/// With its model named, since another version may have had another connected.
fn judge(plan: &Plan) -> RoleSettings {
    let judge = &plan.recipe.roles.judge;
    RoleSettings { model: Some(plan.serving(judge).model), ..judge.clone() }
}

/// `plan`, which has no cases, with the title, the checks and the judge of `by`.
pub(super) fn marked_by(plan: &Plan, by: &Plan, is_judged: bool) -> Plan {
    let judge = match is_judged && plan.model != by.model {
        true => judge(by),
        false => by.recipe.roles.judge.clone(),
    };
    let mut marked = plan.clone();
    let arms = marked.arms.iter_mut().map(|arm| &mut arm.recipe);
    for recipe in arms.chain([&mut marked.recipe]) {
        (recipe.title, recipe.checks) = (by.recipe.title.clone(), by.recipe.checks.clone());
        recipe.roles.judge = judge.clone();
    }
    marked
}

/// `marked`, which is `own` [`marked_by`] another, with the schema that `own` sent. If that sent none,
/// the other's are hidden, which keeps them out of its requests.
pub(super) fn with_own_schema(mut marked: Plan, own: &Plan) -> Plan {
    let present = |it: &Recipe| it.checks.iter().position(|check| Some(check) == it.sent_check());
    let arms = marked.arms.iter_mut().map(|arm| &mut arm.recipe);
    for recipe in arms.chain([&mut marked.recipe]) {
        match (own.recipe.sent_check(), present(recipe)) {
            (Some(sent), Some(at)) => recipe.checks[at].value = sent.value.clone(),
            (Some(sent), None) => {
                recipe.checks.retain(|check| *check != Check { hidden: true, ..sent.clone() });
                recipe.checks.insert(0, sent.clone());
            }
            (None, None) => {}
            (None, Some(_)) => {
                while let Some(at) = present(recipe) {
                    recipe.checks[at].hidden = true;
                }
                // What its loop was told of the JSON, it is still told.
                for check in own.recipe.checks.iter().filter(|it| it.kind.is_json() && !it.hidden) {
                    if !recipe.checks.contains(check) {
                        recipe.checks.push(check.clone());
                    }
                }
            }
        }
    }
    marked
}
