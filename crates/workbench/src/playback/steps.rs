//! The log as the steps that a person steps through.

use reflexion_core::named;
use reflexion_core::record::{Event, Happening, Path, Role};

named! {
    pub enum StepKind {
        Tests = "tests",
        Attempt = "attempt",
        Act = "act",
        Draft = "draft",
        Search = "search",
        Plan = "plan",
        Check = "check",
        Reflect = "reflect",
        Remember = "remember",
        Advise = "advise",
        Finish = "finish",
    }
}

impl StepKind {
    /// The step of the loop that it is, or is a part of.
    pub fn in_loop(self) -> Self {
        match self {
            Self::Act | Self::Draft | Self::Search | Self::Plan => Self::Attempt,
            other => other,
        }
    }

    /// That of the actor's call at `path`.
    fn of_actor(path: &Path) -> Self {
        let kinds = [("move", Self::Act), ("round", Self::Draft), ("plan", Self::Plan)];
        kinds
            .into_iter()
            .find(|(name, _)| path.has_step(name))
            .map_or(Self::Attempt, |(_, kind)| kind)
    }
}

/// What is shown between two presses of Step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pub kind: StepKind,
    /// 0 for the finish.
    pub trial: u32,
    /// Within a plan: the step, and the trial of its own loop.
    pub nested: Option<(u32, u32)>,
    /// How many events to show while the step is under way.
    pub during: usize,
    /// How many once it is over; `None` while it is not.
    pub after: Option<usize>,
    /// How long it really took.
    pub milliseconds: u32,
}

/// The steps that `events` make.
pub fn steps(events: &[Event]) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    let mut began = 0;
    for (position, event) in events.iter().enumerate() {
        let (before, with) = (position, position + 1);
        // Each event may end the step under way and begin another, at these event counts.
        let (ends, begins) = match &event.what {
            Happening::TrialStarted { .. } => (None, Some((StepKind::Attempt, with))),
            Happening::TestsWritten { .. } => (Some(with), Some((StepKind::Attempt, with))),
            Happening::Consulted { .. } => (None, Some((StepKind::Advise, with))),
            Happening::Attempted { attempt } => {
                (Some(with), attempt.complete.then_some((StepKind::Check, with)))
            }
            Happening::CallStarted { role: Role::Reflector, .. } => {
                (None, Some((StepKind::Reflect, with)))
            }
            Happening::CallStarted { role: Role::Actor, .. } => {
                (None, Some((StepKind::of_actor(&event.path), with)))
            }
            Happening::Searched { .. } if event.path.has_step("round") => {
                (None, Some((StepKind::Search, before)))
            }
            Happening::Reflected { .. } => (Some(with), Some((StepKind::Remember, with))),
            Happening::Scored { .. }
            | Happening::Remembered { .. }
            | Happening::Moved { .. }
            | Happening::Drafted { .. }
            | Happening::Planned { .. }
            | Happening::Advised { .. }
            | Happening::Finished => (Some(with), None),
            Happening::Stopped { .. } => (Some(before), Some((StepKind::Finish, before))),
            _ => (None, None),
        };

        if let Some(open) = steps.last_mut().filter(|step| step.after.is_none()) {
            (open.after, open.milliseconds) = (ends, event.at.saturating_sub(began));
            if let Happening::CallStarted { role, .. } = event.what {
                open.kind = match role {
                    Role::Tester => StepKind::Tests,
                    Role::Actor => StepKind::of_actor(&event.path),
                    _ => open.kind,
                };
                open.during = with;
                continue;
            }
        }
        if let Some((kind, during)) = begins {
            let (trial, nested) = (event.path.trial().unwrap_or(0), event.path.nested());
            // A search is one event.
            let after = (kind == StepKind::Search).then_some(with);
            steps.push(Step { kind, trial, nested, during, after, milliseconds: 0 });
            began = event.at;
        }
    }
    steps
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use reflexion_core::recipe::Named;
    use reflexion_core::record::{CallStatus, RunState};
    use reflexion_engine::trials::scripted::Turn::{self, *};
    use reflexion_engine::trials::scripted::play;

    fn outline(recipe: serde_json::Value, turns: &[Turn]) -> String {
        let steps = steps(&play(recipe, turns).0.events);
        assert!(steps.iter().all(|step| step.after.is_some_and(|after| after >= step.during)));
        steps.iter().map(|s| format!("{}{}", s.kind.name(), s.trial)).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_log_falls_into_steps() {
        let looped = "attempt1 check1 reflect1 remember1 attempt2 check2 finish0";
        assert_eq!(outline(json!({}), &["x", "l", "AB"].map(Say)), looped);
        assert_eq!(outline(json!({}), &[Say("x"), CutOff("l"), Say("l"), Say("AB")]), looped);
        let summary = json!({ "memory": { "kind": "summary" } });
        assert_eq!(outline(summary, &["x", "l", "s", "AB"].map(Say)), looped);
        let cut = [CutOff("x"), Say("AB")];
        assert_eq!(outline(json!({}), &cut), "attempt1 attempt2 check2 finish0");
        assert_eq!(outline(json!({}), &[Say("x"), Fail]), "attempt1 check1 reflect1 finish0");
    }

    #[test]
    fn a_step_under_way_shows_its_call_and_not_its_result() {
        let events = play(json!({}), &["x", "l", "AB"].map(Say)).0.events;
        let [attempt, check, reflect, ..] = steps(&events)[..] else { panic!() };
        let trial = |count| RunState::of(&events[..count]).trials.remove(0);
        assert_eq!(trial(attempt.during).calls[0].status, CallStatus::Pending);
        assert_eq!(
            (trial(check.during).verdicts.len(), trial(check.after.unwrap()).verdicts.len()),
            (0, 2)
        );
        assert_eq!((trial(reflect.during).calls.len(), trial(reflect.during).lesson), (2, None));
    }

    #[test]
    fn a_growing_log_only_ever_changes_its_last_step() {
        let events = play(json!({}), &[Say("x"), CutOff("l"), Say("l"), Fail]).0.events;
        for count in 1..events.len() {
            let early = steps(&events[..count]);
            assert!(steps(&events).starts_with(&early[..early.len() - 1]), "at {count}");
        }
    }
}
