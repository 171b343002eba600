//! The metrics, the pairing and the sentence.

use super::*;
use crate::compare::results::Ratio;
use reflexion_core::experiment::view::{Filter, Mark};
use reflexion_core::recipe::Named;

fn cases(counts: &[(&str, usize)]) -> String {
    counts.iter().map(|(word, count)| format!("{word} ").repeat(*count)).collect()
}

#[test]
fn the_five_metrics_leave_errors_out_and_a_false_pass_earns_nothing() {
    let (experiment, _) = finished("easy easy told taught never sly broken", json!({}), json!({}));
    let arm = &results(&experiment).arms[2];
    assert_eq!((arm.errors, arm.solved), (1, Ratio(4, 6)));
    assert_eq!((arm.first_trial, arm.recovery), (Ratio(2, 6), Ratio(2, 3)));
    assert_eq!((arm.exhaustion, arm.false_pass), (Ratio(1, 6), Ratio(1, 5)));
    assert_eq!(arm.multiplier, Some((30.0 + 30.0 + 50.0) / 3.0 / 10.0));
    let curve: Vec<_> =
        arm.curve.iter().map(|point| (point.solved.value * 6.0, point.tokens * 6.0)).collect();
    // The reflection after a trial is paid for by the next.
    assert_eq!(curve, [(2.0, 60.0), (4.0, 120.0), (4.0, 140.0)]);
}

#[test]
fn a_zero_denominator_is_not_applicable() {
    let (experiment, _) = finished("easy", json!({ "checks": [wants("GOOD")] }), json!({}));
    let arm = &results(&experiment).arms[0];
    assert_eq!((arm.recovery, arm.false_pass, arm.multiplier), (Ratio(0, 0), Ratio(0, 0), None));
    let report = report::file(&experiment, &Lens::default(), view::Export::Report);
    assert_eq!(report.matches("<td>n/a</td>").count(), 3 * 3);
    assert!(!report.contains("NaN"));
}

#[test]
fn the_sentence_says_how_many_at_what_cost_and_whether_it_could_be_noise() {
    // `lucky` is solved only by sampling again, with no lesson.
    let script = |text: &str, _| {
        thread_local!(static SEEN: RefCell<Vec<String>> = RefCell::default());
        let again = SEEN.with_borrow_mut(|seen| {
            seen.push(text.into());
            seen.iter().filter(|earlier| *earlier == text).count() > 1
        });
        match text.contains("lucky") && !text.contains("Write a lesson") {
            true => Ok(if again && !text.contains("LESSON") { "GOOD TRUE" } else { "bad" }.into()),
            false => by_difficulty(text, 0),
        }
    };
    for (round, (wins, losses, ties, sentence)) in [
        (10, 6, 34, "Reflexion solved 4 more of 50 than plain retry, for 1.2× the tokens; that could be noise (p = 0.45)."),
        (31, 15, 4, "Reflexion solved 16 more of 50 than plain retry, for 1.4× the tokens; that is unlikely to be noise (p = 0.026)."),
        (0, 2, 0, "Reflexion solved 2 fewer of 2 than plain retry, for 2.5× the tokens; that could be noise (p = 0.50)."),
        (0, 0, 3, "Reflexion solved 3 of 3, as many as plain retry, for 1.0× the tokens; these cases show no difference (p = 1.00)."),
    ].into_iter().enumerate() {
        let lucky: String = (0..losses).map(|n| format!("lucky{round}-{n} ")).collect();
        let experiment = unstarted(&(cases(&[("taught", wins), ("easy", ties)]) + &lucky), json!({}), json!({ "strategies": ["retry", "reflexion"] }));
        Bench::new(script).sit(&experiment, json!({}));
        assert_eq!(told(&experiment), sentence);
    }
    assert_eq!(
        told(&finished("broken", json!({}), json!({})).0),
        "There is nothing to compare, because runs ended in errors."
    );
    let alone = finished("easy never", json!({}), json!({ "strategies": ["single"] })).0;
    assert_eq!(told(&alone), "Single try solved 1 of 2.");
}

#[test]
fn p_is_corrected_for_every_comparison_that_is_shown() {
    // Six wins and no loss are p = 0.031 alone.
    for (strategies, p, said) in [
        (json!(["retry", "reflexion"]), "0.031", "unlikely to be noise (p = 0.031)."),
        (json!(["retry", "feedback", "reflexion"]), "0.06", "could be noise (p = 0.06"),
        (
            json!(["single", "retry", "feedback", "reflexion"]),
            "0.094",
            "could be noise (p = 0.094, corrected for 3 comparisons).",
        ),
    ] {
        let (experiment, _) =
            finished(&cases(&[("taught", 6)]), json!({}), json!({ "strategies": strategies }));
        let report = report::file(&experiment, &Lens::default(), view::Export::Report);
        assert!(told(&experiment).contains(said), "{}", told(&experiment));
        assert!(report.contains(said) && report.contains(&format!("<td>{p}")));
        let (totals, others) = (report::totals(&experiment), experiment.plan.arms.len() - 1);
        let given = totals["strategies"][others]["p"].as_f64().unwrap();
        assert!((given - others as f64 / 32.0).abs() < 1e-9, "{given}");
        assert_eq!(report.contains("Holm"), others > 1);
        assert_eq!(totals["sentence"], told(&experiment));
    }
}

#[test]
fn repeats_of_a_case_are_not_more_cases() {
    let (experiment, _) = finished("taught taught easy", json!({}), json!({ "repeats": 10 }));
    let pairing = results(&experiment).pairings[2];
    assert_eq!((pairing.cases, pairing.wins, pairing.gain), (3, 2, 2.0));
    assert!(
        told(&experiment)
            .ends_with("over 10 repeats, for 1.0× the tokens; that could be noise (p = 1.00, corrected for 2 comparisons).")
    );
}

#[test]
fn blind_reflection_can_give_up_a_right_answer() {
    let hidden = json!({ "checks": [secretly_wants("TRUE")] });
    let experiment = unstarted("q", hidden, json!({ "strategies": ["blind-reflection"] }));
    Bench::new(|_, n| Ok(if n == 0 { "TRUE" } else { "doubt" }.into())).sit(&experiment, json!({}));
    let arm = &results(&experiment).arms[0];
    assert_eq!((arm.flips, arm.first_trial, arm.solved), (1, Ratio(1, 1), Ratio(0, 1)));
    assert_eq!(Vec::from_iter(arm.curve.iter().map(|point| point.solved.value)), [1.0, 0.0, 0.0]);
}

#[test]
fn with_self_written_tests_the_hidden_checks_alone_decide() {
    let recipe = json!({ "checks": [secretly_wants("TRUE")], "self_tests": true, "stop": { "max_trials": 2 } });
    for (replies, solved, flips) in
        [(["WRONG", "TRUE", "TRUE"], 1, 0), (["WRONG", "TRUE", "WRONG"], 0, 1)]
    {
        let experiment = unstarted("q", recipe.clone(), json!({ "strategies": ["retry"] }));
        Bench::new(move |_, n| Ok(replies[n].into())).sit(&experiment, json!({}));
        let arm = &results(&experiment).arms[0];
        assert_eq!((arm.solved.0, arm.flips, arm.first_trial.0), (solved, flips, 1));
    }
}

#[test]
fn only_cases_that_every_strategy_has_finished_count() {
    let (experiment, bench) =
        (unstarted("easy taught", json!({}), json!({})), Bench::new(by_difficulty));
    bench.sit(&experiment, json!({ "maxCalls": 5, "concurrency": 1 }));
    assert_eq!(experiment.finished(), 4);
    assert_eq!(
        Vec::from_iter(results(&experiment).arms.iter().map(|arm| arm.solved)),
        [Ratio(1, 1); 3]
    );
}

#[test]
fn unknown_usage_is_an_estimate_and_cost_needs_a_price() {
    let (experiment, _) = finished("taught", json!({}), json!({}));
    let priced = Lens { prices: [("base".into(), [1e5, 1e6])].into(), baseline: Some(2) };
    assert_eq!(results(&experiment).arms[2].cost, None);
    let results = Results::of(&experiment, &priced);
    assert_eq!((results.arms[2].cost, results.pairings[0].losses), (Some(5.1 + 6.0), 1));

    let experiment = unstarted("q", json!({}), json!({}));
    Bench::new(|_, _| Ok("GOOD uncounted".into())).sit(&experiment, json!({}));
    assert_eq!(report::totals(&experiment)["strategies"][0]["tokens"], Value::Null);
    assert!(told(&experiment).contains("an estimated 1.0×"));
}

#[test]
fn a_loop_that_an_expected_answer_steers_is_labelled() {
    let recipe = |hidden| json!({ "checks": [wants("GOOD"), { "type": "equals", "value": "GOOD TRUE", "hidden": hidden }] });
    for (hidden, steered) in [(false, [false, true]), (true, [false, false])] {
        let (experiment, _) =
            finished("easy", recipe(hidden), json!({ "strategies": ["single", "retry"] }));
        assert_eq!(
            Vec::from_iter(results(&experiment).arms.iter().map(|arm| arm.steered)),
            steered
        );
        let opening = "With the expected answer steering the loop: Single try solved";
        assert_eq!(told(&experiment).starts_with(opening), !hidden);
        assert_eq!(report::totals(&experiment)["strategies"][1]["steered"], !hidden);
        for kind in [view::Export::Report, view::Export::ByTrial] {
            let file = report::file(&experiment, &Lens::default(), kind);
            assert_eq!(file.contains(opening), !hidden);
            assert_eq!(file.contains("An expected answer steered the loop"), !hidden);
        }
    }
}

#[test]
fn a_wanted_text_is_an_expected_answer_if_it_is_the_cases_own_and_the_task_does_not_state_it() {
    let case = |checks| json!([{ "vars": { "q": "Peru?", "a": "Lima" }, "checks": checks }]);
    for (shared, own, steered) in [
        (json!([wants("{{a}}")]), json!([]), true),
        (json!([]), json!([wants("Lima")]), true),
        (json!([wants("Lima")]), json!([]), false),
        (json!([]), json!([wants("peru")]), false),
        (json!([{ "type": "regex", "value": "^{{a}}" }]), json!([]), true),
        (json!([{ "type": "regex", "value": "^{{q}}" }]), json!([]), false),
        (
            json!([]),
            json!([{ "type": "is-json", "value": { "items": { "const": "Lima" } } }]),
            true,
        ),
        (json!([]), json!([{ "type": "python-tests", "value": "assert f()" }]), true),
        (
            json!([secretly_wants("x")]),
            json!([{ "type": "python-tests", "value": "assert f()" }]),
            false,
        ),
        (json!([wants("x")]), json!([secretly_wants("Lima")]), false),
    ] {
        let plan = plan("", json!({ "checks": shared, "cases": case(own.clone()) }), json!({}));
        assert_eq!(plan.unwrap().recipe.is_steered_by_answer(), steered, "{shared} {own}");
    }
}

#[test]
fn the_grid_marks_each_run_and_filters_each_case() {
    let (experiment, _) = finished("easy taught never sly broken", json!({}), json!({}));
    let snapshot = report::snapshot(&experiment, &Lens::default(), None);
    let reflexion = [2, 5, 8, 11, 14].map(|run| snapshot.mark(run));
    use Mark::*;
    assert_eq!(reflexion, [(Solved, 1), (Solved, 2), (Unsolved, 3), (FalsePass, 1), (Error, 1)]);
    let kept =
        |filter: &Filter| (0..5).filter(|case| snapshot.holds(*case, *filter)).collect::<Vec<_>>();
    assert_eq!(Vec::from_iter(Filter::ALL.iter().map(kept)), [&[1][..], &[1], &[3], &[4], &[]]);
}

#[test]
fn the_papers_figures_show_only_beside_a_whole_ablation() {
    let report = |strategies: Value| {
        let (experiment, _) = finished("easy", json!({}), json!({ "strategies": strategies }));
        report::file(&experiment, &Lens::default(), view::Export::Report)
    };
    let tests = report(json!(Ablation::Tests.strategies()));
    assert!(tests.contains("52%<small>reflection only") && tests.contains("Not measured here"));
    assert!(report(json!(Ablation::Memory.strategies())).contains("74%<small>with reflection"));
    assert!(!report(json!(["single", "reflexion"])).contains("Shinn"));
}

#[test]
fn with_no_visible_check_a_wrong_answer_is_no_false_pass() {
    let hidden = json!({ "checks": [secretly_wants("TRUE")] });
    let (experiment, _) = finished("never", hidden, json!({ "strategies": ["single"] }));
    assert_eq!(results(&experiment).arms[0].false_pass, Ratio(0, 0));
    assert_eq!(report::snapshot(&experiment, &Lens::default(), None).mark(0).0, Mark::Unsolved);
}

#[test]
fn what_a_hidden_judge_has_not_seen_is_unknown_and_not_unsolved() {
    let judged = json!({ "checks": [{ "type": "llm-rubric", "value": "Good?", "hidden": true }] });
    let experiment = unstarted("q", judged, json!({ "strategies": ["blind-reflection"] }));
    let script =
        |text: &str, _| Ok(if text.contains("judge") { r#"{"score": 1}"# } else { "x" }.into());
    Bench::new(script).sit(&experiment, json!({}));
    let arm = &results(&experiment).arms[0];
    assert_eq!((arm.first_trial, arm.solved), (Ratio(0, 0), Ratio(1, 1)));
    assert_eq!(Vec::from_iter(arm.curve.iter().map(|point| point.trial)), [3]);
}

#[test]
fn household_failures_are_counted_by_class_and_by_trial() {
    let script = |text: &str, _| {
        let action = if text.contains("Q:wild") && !text.contains("LESSON") {
            "put owl on moon"
        } else {
            "look"
        };
        Ok(if text.contains("Write a lesson") {
            "LESSON".into()
        } else {
            format!("Action: {action}")
        })
    };
    let changes = json!({ "actor": "react", "checks": [{ "type": "household" }], "stop": { "max_trials": 2 } });
    let experiment =
        unstarted("wild wild tame", changes, json!({ "strategies": ["retry", "reflexion"] }));
    Bench::new(script).sit(&experiment, json!({}));
    let classes: Vec<_> = results(&experiment).arms.into_iter().map(|arm| arm.classes).collect();
    assert_eq!(classes, [[[2, 1], [2, 1]], [[2, 1], [0, 3]]]);

    let report = |experiment| report::file(experiment, &Lens::default(), view::Export::Report);
    assert!(report(&experiment).contains("Reflexion, trial 2. Inefficient planning: 3 of 3."));
    assert!(!report(&finished("never", json!({}), json!({})).0).contains("Why household"));
}
