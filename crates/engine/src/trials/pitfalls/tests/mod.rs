//! Each pitfall in a run that has it, and in near misses that do not.

mod code;
mod lessons;
mod runs;

use std::sync::Arc;

use serde_json::{Value, json};

use super::*;
use crate::trials::scripted::{Say, play, secretly_wants, wants};
use reflexion_core::recipe::Named;
use reflexion_core::record::*;
use reflexion_core::text::Message;

/// Every pitfall of a scripted run, as "trial kind: evidence".
fn noticed(recipe: Value, replies: &[&'static str]) -> Vec<String> {
    let turns: Vec<_> = replies.iter().copied().map(Say).collect();
    let state = play(recipe, &turns).0.state();
    let each = |trial: &Trial| -> Vec<_> {
        trial.pitfalls.iter().map(|found| format!("{} {}", trial.number, worded(found))).collect()
    };
    state.trials.iter().flat_map(each).collect()
}

fn worded(pitfall: &Pitfall) -> String {
    format!("{}: {}", pitfall.kind.name(), pitfall.evidence)
}

/// Looks at the last of some trials that were made by hand, each starting from the one before.
fn look(
    changes: Value,
    trials: &[(&str, Verdict)],
    detect: impl Fn(&Scene) -> Vec<Pitfall>,
) -> Vec<Pitfall> {
    let mut document = json!({ "prompt": "TASK", "checks": [wants("A")] });
    document.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    let recipe = Recipe::read(&document).unwrap();
    let trial = |(number, (answer, verdict)): (u32, &(&str, Verdict))| Trial {
        number,
        parent: (number > 1).then(|| number - 1),
        attempt: Some(Arc::new(
            serde_json::from_value(json!({ "answer": answer, "complete": true })).unwrap(),
        )),
        score: Some(Score { passed: verdict.is_pass(), value: verdict.score }),
        verdicts: vec![verdict.clone()],
        ..Trial::default()
    };
    let trials: Vec<_> = (1..).zip(trials).map(trial).collect();
    let (trial, earlier) = trials.split_last().unwrap();
    detect(&Scene { recipe: &recipe, task: &recipe.task(0), earlier, trial })
}

fn after_checks(changes: Value, trials: &[(&str, Verdict)]) -> Vec<String> {
    look(changes, trials, |scene| scene.after_checks()).iter().map(worded).collect()
}

/// A code that the catalogue lacks is worded as itself.
fn finding(text: &str) -> Finding {
    Finding::new(Message::new(text))
}

fn fails(found: Finding) -> Verdict {
    Verdict::failed(vec![found])
}

fn judged(feedback: &str) -> Verdict {
    let review = Review { feedback: feedback.into(), ..Review::default() };
    Verdict { review: Some(review.into()), ..fails(finding(feedback)) }
}

const NONE: [&str; 0] = [];
