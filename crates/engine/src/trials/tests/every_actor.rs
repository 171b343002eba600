//! What holds for the plain loop holds for the agents too.

use super::planner::{NO, PLAN, YES, halts, planning};
use super::react::{SOLUTION, chore, inquiry};
use super::researcher::{DRAFT, INVENTED, REVISION, research};
use super::sources::{PAGE, grounded};
use super::tree::{attempts, searching};
use super::*;
use reflexion_core::recipe::json::write;

fn said(texts: &[&'static str]) -> Vec<Turn> {
    texts.iter().copied().map(Say).collect()
}

/// Each fails its first trial, and has a hidden check.
pub(super) fn scenarios() -> Vec<(Value, Vec<Turn>)> {
    let wikipedia = || json!({ "sources": { "kind": "wikipedia" } });
    let asking = said(&["Search[port]", "?", "Lookup[pier]", "Finish[x]", "l", "Finish[Ostwick]"]);
    let researching = said(&["?", DRAFT, INVENTED, "l", DRAFT, REVISION]);
    let stepping = vec![PLAN, Say("r"), NO, Say("k"), Say("r"), YES, CutOff("s"), Say("s"), YES];
    let judged = json!({ "checks": [grounded(false), grounded(true)] });
    let mut all = vec![
        (inquiry(json!({})), asking.clone()),
        (inquiry(wikipedia()), asking.clone()),
        (inquiry(json!({ "strategy": "tree-search" })), asking),
        (inquiry(json!({ "max_steps": 1 })), said(&["?", "l", "?", "m", "?"])),
        (chore(json!({})), said(&[&["?", "take hat", "give up", "l"], &SOLUTION[..]].concat())),
        (research(json!({})), researching.clone()),
        (research(wikipedia()), researching),
        (json!({ "sources": { "given": "Ambrel" } }), said(&["x", "l", "AB"])),
        (with(judged, wikipedia()), vec![Say("x"), LOW, Say("l"), Say("y"), HIGH, HIGH]),
        (
            planning(json!({})),
            [stepping.clone(), said(&["A", "l"]), stepping, said(&["AB"])].concat(),
        ),
        (searching(6, json!({})), attempts(&[1, 2, 7, 7, 8, 1])),
    ];
    for (recipe, _) in &mut all {
        recipe["cases"] = json!([{ "checks": [secretly_wants("SECRET")] }]);
    }
    all
}

pub(super) fn online(turns: &[Turn]) -> Scripted {
    Scripted { pages: RefCell::new(vec![PAGE.to_owned(); 20].into()), ..Scripted::new(turns) }
}

fn count(events: &[Event], is: fn(&Happening) -> bool) -> usize {
    events.iter().filter(|event| is(&event.what)).count()
}

fn calls(events: &[Event]) -> usize {
    count(events, |e| matches!(e, Happening::CallFinished { .. } | Happening::CallFailed { .. }))
}

#[test]
fn a_stored_log_cut_at_any_event_continues_the_same_and_repeats_nothing() {
    let halting = halts().into_iter().map(|(recipe, turns, _)| (recipe, turns));
    for (recipe, turns) in scenarios().into_iter().chain(halting) {
        let first = online(&turns);
        let whole = first.run(unstarted(recipe.clone()));
        assert_eq!(calls(&whole.events), turns.len(), "{recipe}");
        for cut in 0..=whole.events.len() {
            let (before, after) = whole.events.split_at(cut);
            let saved = Record::read(&write(&Record { events: before.into(), ..whole.clone() }));
            let (world, context) =
                (online(&turns[calls(before)..]), format!("{recipe}, cut at {cut}"));
            assert_eq!(world.run(saved.expect(&context)), whole, "{context}");
            assert_eq!(
                *world.requests.borrow(),
                first.requests.borrow()[calls(before)..],
                "{context}"
            );
            assert_eq!(*world.seen.borrow(), after, "{context}");
            let found = |e: &Happening| matches!(e, Happening::Searched { search } if !search.query.is_empty());
            let searches = if first.urls.borrow().is_empty() { 0 } else { count(after, found) };
            assert_eq!(world.urls.borrow().len(), searches, "{context}");
        }
    }
}

#[test]
fn hidden_checks_reach_no_request() {
    for (recipe, turns) in scenarios() {
        let world = online(&turns);
        let record = world.run(unstarted(recipe.clone()));
        assert_eq!(record.state().hidden_passed(), Some(false), "{recipe}");
        let sent = format!("{:?}{:?}", world.requests.borrow(), world.urls.borrow());
        assert_holds(&sent, &["TASK"], &["SECRET"]);
    }
}

#[test]
fn a_fork_goes_on_from_its_edit() {
    for (recipe, turns) in scenarios() {
        let whole = online(&turns).run(unstarted(recipe.clone()));
        for edit in [Edit::Attempt, Edit::Lesson, Edit::Hint] {
            let fork = whole.fork(("fork".into(), String::new()), edit, 1, "MINE".into()).unwrap();
            let (shared, world) = (calls(&fork.events), online(&[Fail]));
            let fork = world.run(fork);
            assert_holds(&world.conversation(0), &["MINE"], &[]);
            assert_eq!(calls(&fork.events), shared + 1, "{recipe}");
            assert_eq!(Record::read(&write(&fork)).unwrap().original().unwrap(), whole.events);
        }
    }
}

#[test]
fn the_longest_runs_just_reach_the_stated_limits() {
    let step = |again: &[Turn]| {
        let attempt = [&[Say("r")], again, &[NO]].concat();
        let again = vec![CutOff("k"); again.len()];
        [attempt.clone(), again, vec![Say("k")], attempt].concat()
    };
    let plan = |again: &[Turn]| [again, &[PLAN], &step(again), &step(again), &[Say("x")]].concat();
    let wandering = said(&["look", "inventory"].repeat(3));
    // A trial with no reply asked for again, one with all of them, and the spare in the limit.
    for (recipe, plain, longest, spare) in [
        (inquiry(json!({})), said(&["?"; 6]), said(&["?"; 6]), 0),
        (chore(json!({})), wandering.clone(), wandering, 0),
        (
            research(json!({})),
            said(&[DRAFT, INVENTED]),
            said(&["?", "?", DRAFT, "?", "?", INVENTED]),
            0,
        ),
        // The limit allows for a second go at the steps' attempts and the whole, which have none.
        (planning(json!({})), plan(&[]), plan(&[Say("?")]), 10),
    ] {
        let recipe = with(recipe, json!({ "stop": { "max_trials": 2 } }));
        let run = |trial: &[Turn], lesson: &[Turn]| {
            play(recipe.clone(), &[trial, lesson, trial].concat()).0
        };
        let (plain, longest) = (run(&plain, &[Say("l")]), run(&longest, &[CutOff("l"), Say("l")]));
        let (usual, more) =
            (plain.header.recipe.call_limit(0), plain.header.recipe.repeat_limit(0));
        assert_eq!(calls(&plain.events), usual as usize, "{recipe}");
        assert_eq!(calls(&longest.events) + spare, (usual + more) as usize, "{recipe}");
    }
}
