//! What arms have in common, and that nothing is paid for twice.

use futures::future::select;

use super::*;

const MIXED: &str = "easy told taught never sly";

fn column(experiment: &Experiment, key: &str) -> Value {
    report::totals(experiment)["strategies"]
        .as_array()
        .unwrap()
        .iter()
        .map(|arm| arm[key].clone())
        .collect()
}

#[test]
fn a_first_attempt_is_one_request_and_counts_in_each_strategy() {
    let (experiment, bench) = finished(MIXED, json!({}), json!({}));
    assert_eq!(column(&experiment, "name"), json!(["retry", "feedback", "reflexion"]));
    assert_eq!(column(&experiment, "calls"), json!([11, 10, 13]));
    assert_eq!(column(&experiment, "tokens"), json!([110, 100, 130]));
    assert_eq!(column(&experiment, "solved"), json!([1, 2, 3]));
    assert_eq!(column(&experiment, "visiblePassed"), json!([2, 3, 4]));
    assert_eq!(bench.requests(), 11 + 10 + 13 - 2 * 5);
    assert_eq!(report::totals(&experiment)["calls"], bench.requests());
}

#[test]
fn only_identical_requests_of_one_case_and_repeat_are_shared() {
    let notebook = json!({ "memory": { "kind": "notebook" } });
    for (cases, changes, design, requests) in [
        ("easy", json!({}), json!({}), 1),
        ("easy easy", json!({}), json!({}), 2),
        ("easy", json!({}), json!({ "repeats": 3 }), 3),
        ("easy", json!({}), json!({ "models": ["a", "b"] }), 2),
        ("easy", json!({}), json!({ "prompts": ["Now Q:{{q}}"] }), 2),
        ("easy", notebook, json!({}), 2),
        // A retry sends the first request again, and must get a new sample.
        ("never", json!({}), json!({ "strategies": ["single", "retry"] }), 3),
    ] {
        assert_eq!(finished(cases, changes, design.clone()).1.requests(), requests, "{design}");
    }
}

#[test]
fn every_model_has_the_same_judge_and_one_verdict_on_a_shared_attempt() {
    let judged = json!({ "checks": [{ "type": "llm-rubric", "value": "Good?" }] });
    let experiment = unstarted("easy", judged, json!({ "models": ["a", "b"] }));
    let bench = Bench::new(|text, n| {
        Ok(if text.contains("judge") { r#"{"score": 1}"#.into() } else { n.to_string() })
    });
    bench.sit(&experiment, json!({}));
    let models: Vec<_> = bench.sent.take().into_iter().map(|(_, request)| request.model).collect();
    assert_eq!(models, ["a", "base", "b", "base"]);
    assert_eq!(column(&experiment, "calls"), json!([2, 2, 2, 2, 2, 2]));
}

#[test]
fn the_most_calls_announced_are_those_of_a_case_that_never_passes() {
    let all =
        json!({ "strategies": ["single", "retry", "reflexion", "blind-reflection"], "repeats": 2 });
    for (changes, design) in
        [(json!({}), json!({})), (json!({ "memory": { "kind": "summary" } }), all)]
    {
        let plan = plan("never", changes.clone(), design.clone()).unwrap();
        let [usual, most] = plan.design.most_calls(&plan.recipe);
        let stubborn = Bench::new(|_, n| Ok(n.to_string()));
        stubborn.sit(&unstarted("never", changes.clone(), design.clone()), json!({}));
        assert_eq!(stubborn.requests() as u64, usual);

        // Here every lesson comes only when it is asked for again.
        let blank = Cell::new(false);
        let reluctant = Bench::new(move |text, n| {
            let is_attempt = text.contains("Q:never") && !text.contains("Write a lesson");
            Ok(if is_attempt || blank.replace(!blank.get()) {
                n.to_string()
            } else {
                String::new()
            })
        });
        reluctant.sit(&unstarted("never", changes, design), json!({ "concurrency": 1 }));
        assert_eq!(reluctant.requests() as u64, most);
    }
}

#[test]
fn cut_off_at_any_moment_it_resumes_to_the_same_result_and_repeats_no_saved_call() {
    let (whole, uncut) = finished(MIXED, json!({}), json!({}));
    for moment in (50..uncut.now() as u32).step_by(CALL_MS as usize) {
        let (experiment, bench) =
            (unstarted(MIXED, json!({}), json!({})), Bench::new(by_difficulty));
        let gate = Gate::new(settings(json!({})).pace, experiment.spent.clone(), true);
        bench.drive(select(
            Box::pin(run(&experiment, &bench, &gate)),
            Box::pin(bench.sleep(moment)),
        ));
        let aborted = bench.sending.take();

        let experiment = bench.reloaded(&experiment);
        assert!(experiment.finished() < 15);
        bench.sit(&experiment, json!({}));
        assert_eq!(bench.requests() - aborted, uncut.requests(), "at {moment}");
        assert_eq!(*experiment.statuses(), *whole.statuses(), "at {moment}");
    }
}

#[test]
fn errors_count_apart_and_run_again_from_where_they_broke() {
    let experiment = unstarted("easy broken taught", json!({}), json!({}));
    let mut bench = Bench::new(|text, n| match text.contains("LESSON") {
        true => Err(Message::new("client.server-error")),
        false => by_difficulty(text, n),
    });
    bench.sit(&experiment, json!({}));
    assert_eq!(column(&experiment, "errors"), json!([1, 1, 2]));
    assert_eq!(results(&experiment).pairings[2].dropped, 2);
    assert_eq!(bench.requests(), 1 + 1 + 7, "a first attempt that fails is one request too");

    bench.script = Box::new(|_, _| Ok("GOOD TRUE".into()));
    for run in experiment.errors() {
        let events = experiment.reopen(run, bench.shelf.borrow()[&run].clone());
        bench.shelf.borrow_mut().insert(run, events);
    }
    bench.sit(&experiment, json!({}));
    assert_eq!(bench.requests(), 9 + 2);
    assert_eq!(column(&experiment, "errors"), json!([0, 0, 0]));
    assert_eq!(column(&experiment, "solved"), json!([2, 2, 3]));
}

#[test]
fn a_design_that_cannot_run_is_refused_with_its_cause() {
    let hidden = json!({ "checks": [secretly_wants("TRUE")] });
    let many = "q ".repeat(10_001);
    for (cases, changes, design, cause) in [
        ("a", hidden.clone(), json!({}), "needs a visible check"),
        ("a", json!({ "checks": [{ "type": "human" }] }), json!({}), "a person"),
        ("a", json!({ "roles": { "reflector": { "human": true } } }), json!({}), "a person"),
        ("a", json!({}), json!({ "prompts": ["{{qq}}"] }), "Prompt 2"),
        (&many, json!({}), json!({ "strategies": ["retry"], "repeats": 20 }), "limit is 200000"),
    ] {
        let refusal = plan(cases, changes, design).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(plan("a", hidden, json!({ "strategies": ["single", "blind-reflection"] })).is_ok());

    for (given, cause) in [
        (json!({ "strategies": [] }), "at least one"),
        (json!({ "strategies": "retry" }), "list"),
        (json!({ "strategies": ["reflection"] }), "reflexion"),
        (json!({ "strategies": ["retry", "retry"] }), "twice"),
        (json!({ "repeats": 21 }), "1 to 20"),
        (json!({ "concurrency": 0 }), "1 to 64"),
        (json!({ "repeat": 2 }), "repeats"),
        (json!({ "models": ["a", "b", "c"], "prompts": ["d", "e"] }), "comes to 27"),
    ] {
        let problem = Settings::read(&given, Place::root()).1[0].to_string();
        assert!(problem.contains(cause), "{problem}");
    }
}
