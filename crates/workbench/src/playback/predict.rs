//! Where a presenter can stop to ask the room for its guess.

use super::{Step, StepKind};
use reflexion_core::record::{Event, Happening, StopReason};

/// If `step` gives a verdict: how many events show all that is judged, and nothing of the verdict.
/// `has_hidden`: the task has hidden checks, whose verdict comes with the finish.
pub fn before_verdict(events: &[Event], step: Step, has_hidden: bool) -> Option<usize> {
    let last = match step.kind {
        StepKind::Check => {
            let so_far = events.get(..step.during)?;
            so_far.iter().rposition(|event| matches!(event.what, Happening::Attempted { .. }))
        }
        StepKind::Finish if has_hidden => events.iter().rposition(|event| match &event.what {
            Happening::Stopped { halt, chosen: Some(_) } if event.path.nested().is_none() => {
                !matches!(halt.reason, StopReason::Error | StopReason::Stopped)
            }
            _ => false,
        }),
        _ => None,
    };
    last.map(|at| at + 1)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::playback::steps;
    use reflexion_core::record::RunState;
    use reflexion_engine::trials::scripted::Turn::{self, *};
    use reflexion_engine::trials::scripted::{play, secretly_wants, wants};

    /// The run as it is shown at each question.
    fn asked(recipe: Value, turns: &[Turn], has_hidden: bool) -> Vec<RunState> {
        let events = play(recipe, turns).0.events;
        let counts =
            steps(&events).into_iter().filter_map(|s| before_verdict(&events, s, has_hidden));
        counts.map(|count| RunState::of(&events[..count])).collect()
    }

    #[test]
    fn each_question_shows_the_attempt_and_none_of_its_verdicts() {
        let states = asked(json!({}), &["x", "l", "AB"].map(Say), false);
        let last = |state: &RunState| {
            let trial = state.trials.last().unwrap();
            (trial.attempt.as_ref().unwrap().answer.clone(), trial.verdicts.len(), trial.score)
        };
        let shown: Vec<_> = states.iter().map(last).collect();
        assert_eq!(shown, [("x".into(), 0, None), ("AB".into(), 0, None)]);
    }

    #[test]
    fn a_check_that_came_before_the_judge_is_hidden_too() {
        let checks = json!([wants("A"), { "type": "llm-rubric", "value": "Is it kind?" }]);
        let turns = [Say("A"), Say(r#"{"score": 1, "feedback": "Yes."}"#)];
        let states = asked(json!({ "checks": checks }), &turns, false);
        assert_eq!((states[0].trials[0].verdicts.len(), states[0].calls().count()), (0, 1));
    }

    #[test]
    fn hidden_checks_are_a_question_unless_the_run_broke() {
        let recipe = json!({ "checks": [wants("A"), secretly_wants("B")] });
        let states = asked(recipe.clone(), &[Say("A")], true);
        assert_eq!((states.len(), states[1].chosen, states[1].hidden_passed()), (2, Some(1), None));
        assert_eq!(asked(recipe, &[Say("x"), Fail], true).len(), 1);
    }
}
