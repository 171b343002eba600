//! No call is paid for twice, and no reply stands in for another request's.

use super::*;

fn answers(experiment: &Experiment) -> Vec<String> {
    experiment.statuses().iter().map(|it| it.tally().unwrap().answer.to_string()).collect()
}

#[test]
fn only_the_same_request_to_the_same_server_is_reused() {
    let actor = |settings: Value| json!({ "roles": { "actor": settings } });
    let turns = json!({ "messages": [{ "role": "user", "content": "Hi" }] });
    let partly = json!({ "prompt": "Q:{{q}}{% if q == 'b' %}!{% endif %}" });
    for (changes, server, afresh, requests) in [
        (json!({}), "here", false, 1),
        (partly, "here", false, 2),
        (json!({}), "elsewhere", false, 3),
        (json!({}), "here", true, 3),
        (json!({ "system": "Be brief." }), "here", false, 3),
        (turns, "here", false, 3),
        (actor(json!({ "model": "other" })), "here", false, 3),
        (actor(json!({ "temperature": 0.5 })), "here", false, 3),
        (actor(json!({ "max_tokens": 9 })), "here", false, 3),
        (actor(json!({ "params": { "top_p": 0.9 } })), "here", false, 3),
    ] {
        let mut history = History::new(numbered);
        assert_eq!(history.run("a b", json!({}), single()), 2);
        history.reload();
        (history.server, history.afresh) = (server, afresh);
        assert_eq!(history.run("c b a", changes.clone(), single()), requests, "{changes} {server}");
    }
}

#[test]
fn a_reused_reply_is_counted_apart_and_keeps_its_tokens_and_time() {
    let mut history = History::new(by_difficulty);
    history.run("easy", json!({}), json!({}));
    let said = history.forecast("easy easy2", json!({}), single());
    assert_eq!(said, "Run reuses 1 saved reply. That leaves at most 1 call.");
    assert_eq!(history.run("easy easy2", json!({}), json!({})), 1);
    let progress = report::snapshot(history.shown(), &Lens::default(), None).progress;
    assert_eq!(progress, "6 of 6 runs · 1 request · 10 tokens · 1 saved reply reused");
    assert_eq!(history.overview().rows[0].cost, "10 tokens and 0.10 s a run");
    assert_eq!(history.forecast("easy", json!({ "system": "Other" }), single()), "");
}

#[test]
fn repeats_retries_and_equal_cases_stay_draws_of_their_own() {
    let mut history = History::new(numbered);
    let design = |repeats: u32| json!({ "strategies": ["single", "retry"], "repeats": repeats });
    assert_eq!(history.run("a a", json!({}), design(2)), 12);
    let first = answers(history.shown());
    assert_eq!(history.run("a a", json!({}), design(3)), 6);
    let second = answers(history.shown());
    assert_eq!([&second[..4], &second[6..10]].concat(), first);
    let distinct = std::collections::BTreeSet::from_iter(second.iter().step_by(2));
    assert_eq!(distinct.len(), 6);
}

#[test]
fn an_error_is_never_reused_nor_the_replies_that_led_to_it() {
    let judged = json!({ "checks": [{ "type": "llm-rubric", "value": "Good?" }] });
    let mut history = History::new(|text, n| match text.contains("judge") {
        true => Ok("No verdict.".into()),
        false => by_difficulty(text, n),
    });
    assert_eq!(history.run("easy broken", judged.clone(), single()), 3 + 1);
    history.bench.script = Box::new(|text, _| {
        Ok(if text.contains("judge") { r#"{"score": 1}"# } else { "Mended" }.into())
    });
    assert_eq!(history.run("easy broken", judged, single()), 1 + 2);
    assert_eq!(history.scores(), ["1: 2 of 2"]);
}

#[test]
fn a_changed_check_is_scored_with_no_call_and_no_connection() {
    let mut history = History::new(by_difficulty);
    history.run("easy sly never", json!({}), single());
    assert_eq!(history.scores(), ["1: 1 of 3"]);
    assert_eq!(history.placed("easy sly never", json!({}), single()).1, Step::Same);
    let lenient = json!({ "checks": [wants("GOOD")] });
    assert!(history.forecast("easy sly never", lenient.clone(), single()).contains("no call"));

    history.server = "";
    assert_eq!(history.run("easy sly never", lenient, single()), 0);
    assert_eq!((history.scores(), history.shortfall()), (vec!["1: 2 of 3".into()], String::new()));
    assert_eq!(history.shown().spent.get(), Spent::default());
}

#[test]
fn replies_of_an_unknown_server_are_scored_again_but_stand_in_for_no_call() {
    let (old, bench) = finished("easy sly", json!({}), single());
    let mut history = History::new(by_difficulty);
    let forget = |event: &mut Event| {
        if let Happening::CallFinished { reply } = &mut event.what {
            std::sync::Arc::make_mut(reply).origin = None;
        }
    };
    bench.shelf.borrow_mut().values_mut().flatten().for_each(forget);
    history.all.push((old, bench.shelf));
    history.reload();
    assert_eq!(history.run("easy sly", json!({ "checks": [wants("GOOD")] }), single()), 0);
    assert_eq!(history.scores(), ["1: 2 of 2"]);
    assert_eq!(history.run("easy sly told", json!({}), single()), 3);
}

#[test]
fn a_loop_that_would_have_differed_waits_before_it_spends() {
    let (mut history, design) = (History::new(by_difficulty), json!({ "strategies": ["retry"] }));
    assert_eq!(history.run("easy sly", json!({}), design.clone()), 2);
    let strict = json!({ "checks": [wants("GOOD"), wants("TRUE")] });
    assert_eq!(history.run("easy sly", strict, design), 0);
    assert!(history.shortfall().contains("1 run would have gone on differently"));
    history.reload();
    assert_eq!((history.sit(true), history.shown().finished()), (2, 2));
}

#[test]
fn a_new_judge_waits_and_a_judge_that_has_spoken_is_not_asked_again() {
    let mut history = History::new(|text, n| match text.contains("judge") {
        true => Ok(r#"{"score": 1}"#.into()),
        false => by_difficulty(text, n),
    });
    let judge = json!({ "type": "llm-rubric", "value": "Good?" });
    history.run("easy sly", json!({}), single());
    assert_eq!(history.run("easy sly", json!({ "checks": [judge] }), single()), 0);
    assert!(history.shortfall().starts_with("2 runs need new calls to the judge."));
    assert_eq!(history.sit(true), 2);
    assert_eq!(history.run("easy sly", json!({ "checks": [wants("TRUE"), judge] }), single()), 0);
    assert_eq!((history.scores(), history.shortfall()), (vec!["1: 1 of 2".into()], String::new()));
}

#[test]
fn a_task_is_known_by_two_signs() {
    let mut history = History::new(by_difficulty);
    history.run("a b", json!({ "title": "Route" }), single());
    let other = |title: &str, prompt: &str| json!({ "title": title, "prompt": prompt, "checks": [wants("x")] });
    for (cases, changes, is_same) in [
        ("b c", other("Route", "New {{q}}"), true),
        ("c d", other("Route", "Q:{{q}}"), true),
        ("a b", json!({ "title": "Renamed", "prompt": "New {{q}}" }), true),
        ("a b", other("Sum up", "Sum up {{q}}"), false),
        ("c d", other("Route", "New {{q}}"), false),
    ] {
        let new = unstarted(cases, changes.clone(), single());
        assert_eq!(
            versions::is_same_task(&new, &history.digests()[0]),
            is_same,
            "{cases} {changes}"
        );
    }
}

#[test]
fn a_judge_on_another_server_and_a_default_model_that_is_not_used_make_no_version() {
    use reflexion_core::connection::{Connection, Connections};
    let to = |name: &str| {
        let connection = Connection::new(&format!("https://{name}.test/v1"), "base", "").unwrap();
        Connection { name: name.into(), ..connection }
    };
    let connections = Connections { others: vec![to("far")], ..to("near").into() };
    let roles = json!({ "actor": { "model": "small" } });
    let old = unstarted("a", json!({ "roles": roles }), single());
    let mut changes =
        json!({ "roles": roles, "checks": [{ "type": "llm-rubric", "value": "Good?" }] });
    changes["roles"]["judge"] = json!({ "model": "big", "connection": "far" });
    let mut plan = plan("a", changes, single()).unwrap();
    plan.model = "another".into();
    let new = Experiment::new(plan, Spent::default());
    let mut old = Digest::of(&old);
    old.lineage.servers =
        Servers::of(&unstarted("a", json!({ "roles": roles }), single()), &connections).cast;
    old.is_whole = true;
    let servers = Some(Servers::of(&new, &connections));
    let (lineage, step) = versions::place(&new, &old, &[], servers, false).unwrap();
    assert_eq!((lineage.number, step), (1, Step::Rescore));
}
