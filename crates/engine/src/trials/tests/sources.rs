//! Given passages, the grounded judge, and each kind of source.

use super::react::inquiry;
use super::researcher::{DRAFT, REVISION, research};
use super::*;

pub(super) const PAGE: &str =
    r#"{"query": {"pages": [{"title": "Brindlow", "extract": "A port.\nIt has a pier."}]}}"#;

pub(super) fn grounded(hidden: bool) -> Value {
    json!({ "type": "llm-rubric", "value": "true", "grounded": true, "hidden": hidden })
}

fn online(turns: &[Turn], pages: &[&str]) -> Scripted {
    let pages = RefCell::new(pages.iter().map(|page| page.to_string()).collect());
    Scripted { pages, ..Scripted::new(turns) }
}

#[test]
fn given_articles_reach_the_actor_and_the_reflector_whole() {
    let recipe = json!({
        "actor": "chain-of-thought",
        "sources": { "given": "{{articles}}" },
        "cases": [{ "vars": { "articles": "brindlow; Marda Quenby" } }],
    });
    let (_, world) = play(recipe, &["x", "l", "Final answer: AB"].map(Say));
    for at in 0..3 {
        let wanted = ["Brindlow: Brindlow is", "fish market", "\nMarda Quenby: ", "TASK"];
        assert_holds(&world.prompt(at), &wanted, &[]);
    }
    let (record, _) = play(json!({ "sources": { "given": ["Atlantis"] } }), &[]);
    assert_holds(&record.state().error().unwrap().to_string(), &["“Atlantis”"], &[]);
}

#[test]
fn a_grounded_judge_is_shown_passages_on_each_claim_and_keeps_them() {
    let turns =
        [Say("Joren Halvik kept a cat. Ambrel sells tea."), LOW, Say("l"), Say("zzz"), HIGH];
    let (record, world) = play(json!({ "checks": [grounded(false)] }), &turns);
    assert_holds(&world.prompt(1), &["goose named Pimbo", "plum vinegar", "kept a cat"], &[]);
    (2..4).for_each(|at| assert_holds(&world.prompt(at), &[], &["Pimbo"]));
    assert_holds(&world.prompt(4), &["The search found nothing."], &[]);
    let review = record.state().trials[0].verdicts[0].review.clone().unwrap();
    let titles: Vec<_> = review.passages.iter().flatten().map(|one| one.title.as_str()).collect();
    assert_eq!(titles[..2], ["Joren Halvik", "Ambrel"]);
}

#[test]
fn own_documents_take_the_place_of_the_bundled_ones() {
    let sources = json!({ "documents": [{ "title": "Note", "text": "Brindlow is a {title}." }] });
    let turns = ["Search[Brindlow]", "Finish[Ostwick]"].map(Say);
    let (_, world) = play(inquiry(json!({ "sources": sources })), &turns);
    assert_eq!(world.prompt(1), "Observation: (Note) Brindlow is a {title}.");
}

#[test]
fn wikipedia_is_asked_more_loosely_if_it_finds_nothing() {
    let turns = ["Search[the old port]", "Lookup[pier]", "Finish[Ostwick]"].map(Say);
    let world = online(&turns, &["{}", PAGE, PAGE]);
    world.run(unstarted(inquiry(json!({ "sources": { "kind": "wikipedia", "language": "KO" } }))));
    let asked = ["gsrsearch=the+old+port&", "gsrsearch=old+OR+port&", "titles=Brindlow&"];
    assert_eq!(world.urls.borrow().len(), 3);
    for (url, part) in world.urls.borrow().iter().zip(asked) {
        assert_holds(url, &["https://ko.wikipedia.org/", part], &[]);
    }
    assert_eq!(world.prompt(2), "Observation: (Result 1 of 1) It has a pier.");
}

#[test]
fn a_blank_query_is_sent_nowhere() {
    let world = online(&[DRAFT, REVISION].map(Say), &[PAGE]);
    let record = world.run(unstarted(research(json!({ "sources": { "kind": "wikipedia" } }))));
    assert_eq!((record.summary().outcome, world.urls.borrow().len()), (Outcome::Passed, 1));
}

#[test]
fn a_failed_search_is_an_error_and_going_on_repeats_no_call() {
    let recipe = inquiry(json!({ "sources": { "kind": "wikipedia" } }));
    let halted = online(&[Say("Search[port]")], &["<html>"]).run(unstarted(recipe));
    assert_eq!(halted.state().error().unwrap().code, "wikipedia.unreadable");
    let branch = halted.branch("next".into(), "later".into(), halted.before_setback().unwrap());
    let summary = online(&[Say("Finish[Ostwick]")], &[PAGE]).run(branch).summary();
    assert_eq!((summary.outcome, summary.calls), (Outcome::Passed, 2));
}

#[test]
fn a_run_file_cannot_name_another_host() {
    let mut file = json!(unstarted(inquiry(json!({ "sources": { "kind": "wikipedia" } }))));
    file["recipe"]["sources"]["language"] = "a.test/".into();
    assert_eq!(Record::read(&file.to_string()).unwrap_err().code, "record.damaged");
}
