//! What other versions need of an experiment: its wording, its scores and its replies.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use super::cards::Mark;
use super::{Had, Markings};
use crate::compare::inputs::Inputs;
use crate::compare::plan::Arm;
use crate::compare::{Experiment, Plan, Status, Tally};
use crate::replies::{Replies, fingerprint};
use reflexion_core::connection::Served;
use reflexion_core::experiment::versions::Lineage;
use reflexion_core::recipe::prompts::Prompt;
use reflexion_core::recipe::{Case, Recipe};
use reflexion_core::record::Reply;

/// For each case of another experiment, the case here that was asked the same.
type Pairs = Rc<[Option<usize>]>;

/// It holds no request and no event, and so is a small part of the experiment's size.
pub struct Digest {
    pub id: String,
    pub lineage: Lineage,
    /// Without its cases.
    pub plan: Plan,
    pub(super) wording: u128,
    pub(super) inputs: Rc<Inputs>,
    pub(super) markings: Rc<Markings>,
    /// By run. One that is unfinished or ended in an error has none.
    pub(super) scores: Vec<Option<Score>>,
    pub(super) had: Vec<Had>,
    pub is_whole: bool,
    pub(super) has_errors: bool,
    /// With the id of the experiment that it was last paired with.
    paired: RefCell<Option<(String, Pairs)>>,
    /// By run, how it fared under the other marking that it was last held to.
    pub(super) rescored: RefCell<HashMap<usize, (u128, Mark)>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    pub solved: bool,
    pub tokens: u64,
    pub is_estimated: bool,
    pub milliseconds: u64,
    pub answer: Rc<str>,
}

impl Score {
    pub(super) fn of(tally: &Tally) -> Option<Self> {
        tally.error.is_none().then(|| Self {
            solved: tally.solved,
            tokens: tally.effort.0,
            is_estimated: tally.is_estimated(),
            milliseconds: tally.effort.1,
            answer: tally.answer.clone(),
        })
    }
}

impl Digest {
    pub fn of(experiment: &Experiment) -> Self {
        let plan = &experiment.plan;
        let score = |status: &Status| Score::of(status.tally()?);
        Self {
            id: plan.id.clone(),
            lineage: plan.lineage(),
            plan: plan.without_cases(),
            wording: wording(plan),
            inputs: experiment.inputs().clone(),
            markings: experiment.markings().clone(),
            scores: experiment.statuses().iter().map(score).collect(),
            had: experiment.had.borrow().clone(),
            is_whole: experiment.finished() == plan.runs(),
            has_errors: !experiment.errors().is_empty(),
            paired: RefCell::default(),
            rescored: RefCell::default(),
        }
    }

    pub(super) fn all_replies(&self) -> impl Iterator<Item = &Arc<Reply>> {
        self.plan.spare.iter().chain(self.had.iter().flat_map(|had| &had.replies))
    }

    /// Adds its replies to `replies`, for equal requests to the same server.
    pub fn offer(&self, replies: &mut Replies) {
        self.all_replies().for_each(|reply| replies.add(reply));
    }

    pub(super) fn pairs(&self, other: &Experiment) -> Pairs {
        let mut paired = self.paired.borrow_mut();
        paired.take_if(|(id, _)| *id != other.plan.id);
        let pair = || -> Pairs {
            match Rc::ptr_eq(&self.inputs, other.inputs()) {
                true => (0..other.plan.cases()).map(Some).collect(),
                false => self.inputs.paired_with(&other.plan, other.inputs()).into(),
            }
        };
        paired.get_or_insert_with(|| (other.plan.id.clone(), pair())).1.clone()
    }
}

/// Of all that decides what the actor is asked, but for the cases and the checks that are not sent.
pub(super) fn wording(plan: &Plan) -> u128 {
    let (title, description, checks) = Default::default();
    let mut recipe =
        Recipe { title, description, checks, ..plan.recipe.with_case(Case::default()) };
    recipe.roles.judge = Default::default();
    let models: Vec<_> = cast(plan).into_iter().map(|served| served.model).collect();
    let schema = plan.recipe.sent_schema();
    fingerprint(&(recipe.with_implicit_prompts(), schema, &plan.design, models, &plan.notebook))
}

/// The models that each arm calls, but for the judge.
pub(super) fn cast(plan: &Plan) -> Vec<Served> {
    let mut all = Vec::new();
    for Arm { recipe, .. } in &plan.arms {
        let (roles, tester) = (&recipe.roles, recipe.roles.tester.or_model_of(&recipe.roles.actor));
        let reflects = recipe.uses(Prompt::Reflector) || recipe.uses(Prompt::Summary);
        let called = [
            (&roles.actor, true),
            (&roles.reflector, reflects),
            (&tester, recipe.uses(Prompt::Tests)),
        ];
        all.extend(
            called.iter().filter(|(_, is_used)| *is_used).map(|(role, _)| plan.serving(role)),
        );
    }
    all
}
