//! What holds for every run: one that the engine made, and one that came in a file.

use reflexion_core::recipe::{Named, Recipe, edits, json};
use reflexion_core::record::{self, Edit, Record, RunState, StopReason};
use reflexion_workbench::files::stored::Listing;
use reflexion_workbench::playback::{self, check_lines};

use super::world::{CALL_MS, CALL_TOKENS, Parrot};

/// A hidden check holds this, and no reply may.
pub const SECRET: &str = "Zq9Secret";

/// Runs `recipe`, which has no hidden judge, and gives the run.
pub fn check_engine(recipe: &Recipe, replies: Vec<String>) -> Record {
    let world = Parrot::new(replies.iter().map(|reply| reply.replace(SECRET, "")).collect());
    let run = world.run(Record::new("id".into(), String::new(), recipe, 0));
    let (state, calls) = (run.state(), world.requests.borrow().len() as u32);

    assert!(run.is_finished() && state.stop() != Some(StopReason::Stopped));
    assert!(state.trials.len() <= recipe.trial_limit() as usize);
    assert!(calls <= recipe.call_limit(0) + recipe.repeat_limit(0), "{calls} calls");
    // The call that crosses a budget is the last.
    let before_last = calls.saturating_sub(1);
    assert!(recipe.stop.tokens.is_none_or(|limit| before_last * CALL_TOKENS < limit));
    assert!(recipe.stop.seconds.is_none_or(|limit| f64::from(before_last * CALL_MS) < limit * 1e3));
    let sent = format!("{:?}{:?}", world.requests.borrow(), world.urls.borrow());
    assert!(!sent.contains(SECRET), "{sent}");

    assert_eq!(Record::read(&json::write(&run)).as_ref(), Ok(&run));
    show(&run);
    run
}

/// All that the page lets a person do with a run that it has accepted.
pub fn check_accepted(run: &Record) {
    assert_eq!(Record::read(&json::write(run)).as_ref(), Ok(run));
    show(run);
    let branch = run.before_setback().map(|kept| run.branch(String::new(), String::new(), kept));
    let fork = |edit: &Edit| run.fork(Default::default(), *edit, 1, "Mine".into());
    for next in Edit::ALL.iter().filter_map(fork).chain(branch).chain([run.clone()]) {
        show(&Parrot::new(vec!["1. A".into(), "!".into()]).run(next));
    }
}

/// What the views work out, at every step of playback.
fn show(run: &Record) {
    let (recipe, whole) = (&run.header.recipe, run.state());
    Listing::of(run);
    Recipe::read_leniently(&edits::from_recipe(recipe));
    playback::stop_sentence(recipe, &whole).to_string();
    playback::tree_layout(&record::tree::nodes(&whole.trials));
    for step in playback::steps(&run.events) {
        for (shown, settled) in [(Some(step.during), false), (step.after, true)] {
            let Some(shown) = shown else { continue };
            playback::caption(recipe, &RunState::of(&run.events[..shown]), step, settled)
                .to_string();
        }
    }
    let task = recipe.task_with(&whole.self_tests);
    for trial in &whole.trials {
        for (check, verdict) in task.visible.iter().zip(&trial.verdicts) {
            check_lines(check, verdict, None);
        }
    }
}
