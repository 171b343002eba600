//! What makes a recipe an exercise: instructions, locks and a goal.
//!
//! The author's recipe only names its locks. An attendee's copy also has `given`, the values that
//! were locked, so that a draft, a file or a run can each be held to them with nothing else at hand.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::fields::Fields;
use super::prompts::Prompt;
use super::variables::covers;
use super::{Check, MAX_TRIALS, Named, Place, Problem, Recipe, Roles, read, template};
use crate::named;
use crate::text::Message;

const MAX_BUDGET: u32 = 1_000_000_000;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Exercise {
    pub instructions: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub locked: Vec<Lock>,
    #[serde(skip_serializing_if = "Goal::is_unset")]
    pub goal: Goal,
    /// In an attendee's copy: a recipe document with only what is locked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub given: Option<Value>,
    /// In an attendee's copy: the variables that only hidden checks read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub concealed: Vec<String>,
}

/// The most that a run may take to pass its checks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Goal {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trials: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calls: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens: Option<u32>,
}

impl Goal {
    fn is_unset(&self) -> bool {
        *self == Self::default()
    }
}

named! {
    /// A part of the recipe that attendees may not change.
    pub enum Lock {
        Prompt = "prompt",
        System = "system",
        Checks = "checks",
        Strategy = "strategy",
        Memory = "memory",
        Stop = "stop",
        Actor = "actor",
        Reflector = "reflector",
    }
}

/// What decides whether the goal is met, and so is locked in every exercise. Who plays a role never is.
const ALWAYS: &str = "/title /description /cases /prompts/grounding /roles/judge/model \
    /roles/judge/temperature /roles/judge/max_tokens /roles/judge/max_answer_tokens \
    /roles/judge/params /roles/judge/prompt";

impl Lock {
    pub fn places(self) -> impl Iterator<Item = Place> {
        self.pointers().split_whitespace().map(Place::at)
    }

    fn pointers(self) -> &'static str {
        match self {
            // The turns can undo either, and so are locked with each.
            Lock::Prompt => "/prompt /messages",
            Lock::System => "/system /messages",
            Lock::Checks => {
                "/checks /self_tests /roles/tester/model /roles/tester/temperature \
                 /roles/tester/max_tokens /roles/tester/max_answer_tokens /roles/tester/params \
                 /roles/tester/prompt"
            }
            Lock::Strategy => "/strategy /children /backtrack /show_last_attempt /ask_for_hints",
            Lock::Memory => "/memory",
            Lock::Stop => "/stop",
            Lock::Actor => {
                "/actor /structured_output /max_steps /rounds /word_limit /step_trials /sources \
                 /prompts /roles/actor/model /roles/actor/temperature /roles/actor/max_tokens \
                 /roles/actor/max_answer_tokens /roles/actor/params /roles/actor/prompt"
            }
            Lock::Reflector => {
                "/roles/reflector/model /roles/reflector/temperature /roles/reflector/max_tokens \
                 /roles/reflector/max_answer_tokens /roles/reflector/params /roles/reflector/prompt"
            }
        }
    }
}

impl Exercise {
    pub(super) fn read(recipe: &mut Fields) -> Option<Self> {
        (!recipe.raw("exercise").is_null()).then(|| Self::read_present(recipe))
    }

    #[inline(never)]
    fn read_present(recipe: &mut Fields) -> Self {
        let keys = ["instructions", "locked", "goal", "given", "concealed"];
        let mut fields = recipe.nested("exercise", &keys);
        let locked = fields.list("locked", |name, place, problems| {
            let lock = Lock::parse(template::as_text(name).trim());
            lock.map_err(|message| problems.push(Problem { place, message })).ok()
        });
        let mut budget = fields.nested("goal", &["trials", "calls", "tokens"]);
        let goal = Goal {
            trials: budget.whole("trials", 1, MAX_TRIALS),
            calls: budget.whole("calls", 0, MAX_BUDGET),
            tokens: budget.whole("tokens", 0, MAX_BUDGET),
        };
        Self {
            instructions: fields.text("instructions").unwrap_or_default(),
            locked: Lock::ALL.iter().copied().filter(|it| locked.contains(&Some(*it))).collect(),
            goal,
            given: (!fields.raw("given").is_null()).then(|| fields.mapping("given").into()),
            concealed: fields.list("concealed", |name, _, _| template::as_text(name).into()),
        }
    }

    /// The places that attendees may not change, besides `exercise` itself.
    pub fn places(&self) -> Vec<Place> {
        let lists = self.locked.iter().map(|lock| lock.pointers()).chain([ALWAYS]);
        let mut places = Vec::new();
        for place in lists.flat_map(str::split_whitespace).map(Place::at) {
            if !places.contains(&place) {
                places.push(place);
            }
        }
        places
    }

    /// Whether `place` is, or lies inside, what attendees may not change.
    pub fn locks(&self, place: &Place) -> bool {
        self.places().iter().any(|locked| locked.contains(place))
    }

    /// Puts every given value back into `document`.
    pub fn restore(&self, document: &mut Value) {
        self.places().iter().for_each(|place| self.restore_at(place, document));
    }

    fn restore_at(&self, place: &Place, document: &mut Value) {
        if let Some(given) = &self.given {
            copy(place, given, document);
        }
    }

    /// An attendee's copy of an author's valid `document`, with case `index` alone.
    pub fn hand_out(document: &Value, index: usize) -> Value {
        let mut copied = document.clone();
        let Some(mut exercise) = read::shape(document).0.exercise.filter(|it| it.given.is_none())
        else {
            return copied;
        };
        // With the hidden checks in the case, which is always locked, `checks` can be left open.
        let items = |list: &Value| list.as_array().cloned().unwrap_or_default();
        let (mut own, shared): (Vec<_>, Vec<_>) =
            items(&document["checks"]).into_iter().partition(Check::is_hidden);
        own.extend(items(&document["cases"][index]["checks"]));
        let mut case = document["cases"][index].as_object().cloned().unwrap_or_default();
        if own.iter().all(|check| !Check::is_hidden(check)) {
            exercise.locked.push(Lock::Checks);
        }
        case.insert("checks".into(), own.into());
        (copied["checks"], copied["cases"]) = (shared.into(), json!([case]));

        let mut given = Value::Object(Map::new());
        exercise.places().iter().for_each(|place| copy(place, &copied, &mut given));
        exercise.given = Some(given);
        exercise.concealed = read::shape(&copied).0.answer_variables();
        copied["exercise"] = json!(exercise);
        copied
    }
}

/// Makes `to` hold at `place` what `from` does, which may be nothing.
pub fn copy(place: &Place, from: &Value, to: &mut Value) {
    match place.get(from) {
        Some(value) => place.set(to, value.clone()),
        None => drop(place.remove(to)),
    }
}

impl Recipe {
    /// The exercise, if this is an attendee's copy of one.
    pub fn handout(&self) -> Option<&Exercise> {
        self.exercise.as_ref().filter(|exercise| exercise.given.is_some())
    }

    /// Where an attendee's copy, or a run's, departs from what was given in a way that could matter.
    #[inline(never)]
    pub fn broken_locks(&self) -> Vec<Problem> {
        let Some(exercise) = self.handout() else { return Vec::new() };
        // A run holds its recipe with defaults written out and unused settings dropped.
        let as_run = |recipe: &Recipe| recipe.resolved(0).with_todays_defaults();
        let (document, resolved) = (json!(self), as_run(self));
        let differs_at = |places: &[Place]| {
            let mut restored = document.clone();
            places.iter().for_each(|place| exercise.restore_at(place, &mut restored));
            let restored = read::shape(&restored).0;
            restored.cases.len() != self.cases.len() || as_run(&restored) != resolved
        };
        let (mut places, mut problems) = (exercise.places(), Vec::new());
        if differs_at(&places) {
            places.retain(|place| differs_at(std::slice::from_ref(place)));
            places.extend(places.is_empty().then(|| Place::at("/exercise")));
            let changed = |place| Problem { place, message: Message::new("exercise.changed") };
            problems.extend(places.into_iter().map(changed));
        }
        for (place, name) in self.variables(0) {
            if exercise.concealed.contains(&name) && !Place::at("/cases").contains(&place) {
                let message = Message::new("exercise.concealed-variable").with("name", name);
                problems.push(Problem { place, message });
            }
        }
        problems
    }

    /// Where the goal allows more than a locked limit does, and so promises what no run can use.
    #[inline(never)]
    pub fn goal_problems(&self) -> Vec<Problem> {
        let Some(exercise) = self.exercise.as_ref().filter(|it| it.given.is_none()) else {
            return Vec::new();
        };
        let (goal, holds) = (exercise.goal, |lock| exercise.locked.contains(&lock));
        let trials = match !self.strategy.tries_again() && holds(Lock::Strategy) {
            true => Some(1),
            false => holds(Lock::Stop).then_some(self.stop.max_trials),
        };
        let tokens = self.stop.tokens.filter(|_| holds(Lock::Stop));
        let budgets = [
            ("trials", goal.trials, trials, Message::new("exercise.above-trials")),
            ("tokens", goal.tokens, tokens, Message::new("exercise.above-tokens")),
        ];
        let above = |(key, goal, limit, message): (_, Option<u32>, Option<u32>, Message)| {
            let (goal, limit) = goal.zip(limit).filter(|(goal, limit)| goal > limit)?;
            let message = message.with("goal", goal).with("limit", limit);
            Some(Problem { place: Place::at("/exercise/goal").key(key), message })
        };
        budgets.into_iter().filter_map(above).collect()
    }

    /// The parts that an attendee may change, without those that no run could read.
    pub fn open_parts(&self) -> Vec<Lock> {
        let Some(exercise) = self.handout() else { return Vec::new() };
        let is_open = |lock: Lock| !exercise.locked.contains(&lock);
        let matters = |lock: Lock| match lock {
            _ if is_open(Lock::Strategy) => true,
            Lock::Memory => self.strategy.reflects(),
            Lock::Reflector => self.uses(Prompt::Reflector),
            _ => true,
        };
        Lock::ALL.iter().copied().filter(|lock| is_open(*lock) && matters(*lock)).collect()
    }

    /// A run's recipe without the roles that a person took for that run alone. Solving an exercise
    /// or a room by hand takes the actor, and with no model connected every role.
    pub fn without_stand_ins(mut self) -> Self {
        if self.exercise.is_some() || self.has_own_venue() {
            let Roles { actor, reflector, judge, tester } = &mut self.roles;
            if actor.human && reflector.human && judge.human && tester.human {
                (reflector.human, judge.human, tester.human) = (false, false, false);
            }
            actor.human = false;
        }
        self
    }

    /// Gives the person the roles that they stepped into for the run of `recorded` alone.
    pub(crate) fn take_stand_ins(&mut self, recorded: &Self) {
        if recorded.exercise.is_some() || recorded.has_own_venue() {
            for (role, theirs) in self.roles.beside(&recorded.roles) {
                role.human |= theirs.human;
            }
        }
    }

    /// Whether the attendee of an exercise must not see the case's variable `name`.
    #[inline(never)]
    pub fn conceals(&self, name: &str) -> bool {
        let Some(exercise) = self.handout() else { return false };
        // A copy that an earlier release made may name too few, and is read as it was handed out.
        let as_given = || exercise.given.as_ref().map(|given| read::shape(given).0);
        let is_answer = |recipe: &Recipe| recipe.answer_variables().iter().any(|it| it == name);
        exercise.concealed.iter().any(|it| it == name)
            || is_answer(self) && as_given().as_ref().is_some_and(is_answer)
    }

    /// Whether the judge sees only hidden checks, so that its prompt is as secret as they are.
    pub fn judges_in_secret(&self) -> bool {
        let judged = || self.checks_of(0).filter(|check| check.kind.takes_rubric());
        judged().next().is_some() && judged().all(|check| check.hidden)
    }

    /// The variables of the first case that hidden checks read or repeat, and nothing else reads.
    fn answer_variables(&self) -> Vec<String> {
        let (mut hidden, uses) = (self.placed_checks(0), self.variables(0));
        hidden.retain(|(_, check)| check.hidden);
        let judge = [Prompt::Judge, Prompt::Grounding].map(|prompt| Place::at(prompt.pointer()));
        let is_secret = |place: &Place| {
            hidden.iter().any(|(check, _)| check.contains(place))
                || judge.contains(place) && self.judges_in_secret()
        };
        let (vars, paths) = (&self.cases[0].vars, self.paths(0));
        let (secret, open): (Vec<_>, Vec<_>) = paths.iter().partition(|it| is_secret(&it.0));
        let has_secret_field = |name: &str| {
            let mut fields = secret.iter().filter(|it| it.1 != name && covers(vars, name, &it.1));
            fields.any(|field| !open.iter().any(|it| covers(vars, &it.1, &field.1)))
        };
        let is_answer = |(name, value): &(&String, &Value)| {
            let is_implied = hidden.iter().any(|(_, check)| {
                let code = || check.value.to_string() + check.setup.as_deref().unwrap_or_default();
                check.kind.language().is_some() && code().contains(*name)
                    || repeats(&check.value, value)
            });
            let mut places = uses.iter().filter(|(_, used)| used == *name).peekable();
            (is_implied || places.peek().is_some()) && places.all(|(place, _)| is_secret(place))
                || has_secret_field(name)
        };
        vars.iter().filter(is_answer).map(|(name, _)| name.clone()).collect()
    }
}

/// Whether `expected`, or an item of it, is `value` written out.
fn repeats(expected: &Value, value: &Value) -> bool {
    let plain = |value| template::as_text(value).trim().to_lowercase();
    let items = expected.as_array().into_iter().flatten();
    !plain(value).is_empty() && items.chain([expected]).any(|item| plain(item) == plain(value))
}
