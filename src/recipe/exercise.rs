//! What makes a recipe an exercise: instructions, locks and a goal.
//!
//! The author's recipe only names its locks. An attendee's copy also has `given`, the values that
//! were locked, so that a draft, a file or a run can each be held to them with nothing else at hand.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::fields::Fields;
use super::{MAX_TRIALS, Named, Place, Problem, Recipe, named, read};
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
    /roles/judge/temperature /roles/judge/max_tokens /roles/judge/prompt";

impl Lock {
    fn pointers(self) -> &'static str {
        match self {
            Lock::Prompt => "/prompt",
            Lock::System => "/system",
            Lock::Checks => {
                "/checks /self_tests /roles/tester/model /roles/tester/temperature \
                 /roles/tester/max_tokens /roles/tester/prompt"
            }
            Lock::Strategy => "/strategy /children /backtrack /show_last_attempt /ask_for_hints",
            Lock::Memory => "/memory",
            Lock::Stop => "/stop",
            Lock::Actor => {
                "/actor /structured_output /max_steps /rounds /word_limit /step_trials /sources \
                 /prompts /roles/actor/model /roles/actor/temperature /roles/actor/max_tokens \
                 /roles/actor/prompt"
            }
            Lock::Reflector => {
                "/roles/reflector/model /roles/reflector/temperature /roles/reflector/max_tokens \
                 /roles/reflector/prompt"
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
            let lock = Lock::parse(super::template::as_text(name).trim());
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
            concealed: fields.list("concealed", |name, _, _| super::template::as_text(name).into()),
        }
    }

    /// The places that attendees may not change, besides `exercise` itself.
    pub fn places(&self) -> Vec<Place> {
        let lists = self.locked.iter().map(|lock| lock.pointers()).chain([ALWAYS]);
        lists.flat_map(str::split_whitespace).map(Place::at).collect()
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
            items(&document["checks"]).into_iter().partition(|check| check["hidden"] == true);
        own.extend(items(&document["cases"][index]["checks"]));
        let mut case = document["cases"][index].as_object().cloned().unwrap_or_default();
        if own.iter().all(|check| check["hidden"] != true) {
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
        let (document, resolved) = (json!(self), self.resolved(0));
        let differs_at = |places: &[Place]| {
            let mut restored = document.clone();
            places.iter().for_each(|place| exercise.restore_at(place, &mut restored));
            let restored = read::shape(&restored).0;
            restored.cases.len() != self.cases.len() || restored.resolved(0) != resolved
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

    /// The variables of the first case that hidden checks read and nothing else does.
    fn answer_variables(&self) -> Vec<String> {
        let (mut hidden, uses) = (self.placed_checks(0), self.variables(0));
        hidden.retain(|(_, check)| check.hidden);
        let is_answer = |name: &&String| {
            let in_code = hidden.iter().any(|(_, check)| {
                check.kind.language().is_some() && check.value.to_string().contains(*name)
            });
            let mut places = uses.iter().filter(|(_, used)| used == *name).peekable();
            (in_code || places.peek().is_some())
                && places.all(|(place, _)| hidden.iter().any(|(check, _)| check.contains(place)))
        };
        self.cases[0].vars.keys().filter(is_answer).cloned().collect()
    }
}
