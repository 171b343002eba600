//! Versions are compared on the same cases and checks, case by case.

use super::*;
use reflexion_core::experiment::versions::Row;
use reflexion_core::recipe::Recipe;

/// Told to take care, it solves the `hard` cases and fails the `odd` one.
fn careful(text: &str, _: usize) -> Result<String, Message> {
    let fails = if text.contains("Take care") { "odd" } else { "hard" };
    Ok(if text.contains(fails) { "GOOD" } else { "GOOD TRUE" }.into())
}

fn reworded() -> Value {
    json!({ "prompt": "Take care. Q:{{q}}" })
}

#[test]
fn cases_are_paired_by_their_input() {
    let mut history = History::new(careful);
    history.run("hard1 hard2 odd easy dropped", json!({}), single());
    history.run("added easy odd hard2 hard1", reworded(), single());
    assert_eq!(history.scores(), ["1: 2 of 4", "2: 4 of 5"]);
    let (cards, overview) = (history.cards(), history.overview());
    let duel = versions::Duel::of(&cards[0], &cards[1]);
    assert_eq!((duel.fixed, duel.broken), (vec![(3, 0), (4, 0)], vec![(2, 0)]));
    assert_eq!(overview.rows[1].gist, "Prompt: + Take care.");
    let sides = overview.sides.unwrap();
    assert_eq!(
        sides.sentence,
        "Against version 1, version 2 fixed 2 and broke 1 of 4 cases; that could be noise (p = 1.00)."
    );
    assert!(sides.caveats.starts_with("1 case has no result"));
    assert!(sides.details.to_string().contains(r#"["ins",{},"Take care. "]"#));
}

#[test]
fn six_cases_fixed_and_none_broken_is_unlikely_to_be_noise() {
    let (mut history, cases) = (History::new(careful), "hard1 hard2 hard3 hard4 hard5 hard6");
    history.run(cases, json!({}), single());
    history.run(cases, reworded(), single());
    assert!(
        history.overview().sides.unwrap().sentence.ends_with("unlikely to be noise (p = 0.031).")
    );
}

#[test]
fn a_variable_may_have_another_name() {
    let mut history = History::new(careful);
    history.run("hard odd", json!({}), single());
    let cases = json!([{ "vars": { "text": "odd" } }, { "vars": { "text": "hard" } }]);
    history.run("", json!({ "prompt": "Take care. {{text}}", "cases": cases }), single());
    assert!(history.overview().sides.unwrap().sentence.contains("fixed 1 and broke 1 of 2"));
}

#[test]
fn earlier_versions_are_held_to_the_present_checks_with_no_call() {
    let mut history = History::new(careful);
    history.run("hard odd easy", json!({}), single());
    let mut changes = reworded();
    changes["checks"] = json!([{ "type": "equals", "value": "GOOD" }]);
    assert_eq!(history.run("hard odd easy", changes.clone(), single()), 3);
    assert_eq!(history.scores(), ["1: 1 of 3", "2: 1 of 3"]);

    changes["checks"] = json!([{ "type": "llm-rubric", "value": "Good?" }]);
    history.run("hard odd easy", changes, single());
    let rows = history.overview().rows;
    assert_eq!(rows[0].remark, "3 runs would need new calls under these checks");
    assert_eq!((rows.len(), history.bench.requests()), (2, 6));
}

#[test]
fn a_wording_that_comes_back_has_its_old_number_and_a_fresh_draw_a_new_one() {
    let mut history = History::new(careful);
    history.run("hard", json!({}), single());
    history.run("hard", reworded(), single());
    assert_eq!(history.run("hard", json!({}), single()), 0);
    assert_eq!(history.shown().plan.lineage().number, 1);
    history.afresh = true;
    assert_eq!(history.run("hard", reworded(), single()), 1);
    assert_eq!(history.scores(), ["1: 0 of 1", "2: 1 of 1", "3: 1 of 1"]);
    assert_eq!(history.overview().rows[2].gist, "The same wording, with new replies");
}

#[test]
fn the_wordings_of_one_experiment_are_set_side_by_side() {
    let mut history = History::new(careful);
    let design = json!({ "strategies": ["single"], "prompts": ["Take care. Q:{{q}}"] });
    history.run("hard easy", json!({}), design);
    assert_eq!(history.scores(), ["1a: 1 of 2", "1b: 2 of 2"]);
    let overview = history.overview();
    assert_eq!(overview.sides.unwrap().pair, ["1a", "1b"]);
    assert_eq!(overview.rows[1].recipe["prompt"], "Take care. Q:{{q}}");
}

#[test]
fn a_smaller_run_of_a_wording_hides_none_of_its_results() {
    let mut history = History::new(careful);
    history.run("hard odd easy", json!({}), single());
    assert_eq!(history.run("hard", json!({}), single()), 0);
    history.run("hard odd easy", reworded(), single());
    assert_eq!(history.scores(), ["1: 2 of 3", "2: 2 of 3"]);
}

#[test]
fn a_version_from_elsewhere_whose_number_is_taken_gets_the_next() {
    let mut history = History::new(careful);
    history.run("hard", json!({}), single());
    let (theirs, _) = history.placed("hard", json!({ "system": "Theirs" }), single());
    assert_eq!(versions::number_among(&theirs.plan, &history.digests()), 2);
    history.run("hard", reworded(), single());
    assert_eq!(versions::number_among(&theirs.plan, &history.digests()), 3);
    assert_eq!(versions::number_among(&history.shown().plan, &history.digests()), 2);
}

#[test]
fn a_schema_that_is_sent_is_part_of_a_version() {
    let asking = |teams: Value, prompt: &str| {
        let schema = json!({ "properties": { "team": { "enum": teams } } });
        let checks = json!([{ "type": "is-json", "value": schema }]);
        json!({ "structured_output": true, "checks": checks, "prompt": prompt })
    };
    let router = |text: &str, _| {
        Ok(json!({ "team": if text.contains("odd") { "legal" } else { "it" } }).to_string())
    };
    for prompt in ["Q:{{q}}", "Take care. Q:{{q}}"] {
        let mut history = History::new(router);
        history.run("easy odd", asking(json!(["it"]), "Q:{{q}}"), single());
        assert_eq!(history.scores(), ["1: 1 of 2"]);
        assert_eq!(history.run("easy odd", asking(json!(["it", "legal"]), prompt), single()), 2);
        assert_eq!(history.scores(), ["1: 2 of 2", "2: 2 of 2"]);

        let rows = history.overview().rows;
        assert!(rows[1].gist.contains("Schema: + ") && rows[1].gist.contains("legal"));
        for document in [&rows[0].recipe, &rows[0].setup] {
            assert_eq!(document["checks"][0]["value"]["properties"]["team"]["enum"], json!(["it"]));
        }
    }
}

#[test]
fn a_version_that_sent_no_schema_is_not_given_one() {
    let asking = |check: Value| json!({ "structured_output": true, "checks": [check] });
    let mut history = History::new(|_: &str, _| Ok("{}".to_owned()));
    history.run("easy odd", asking(json!({ "type": "is-json" })), single());
    let schema = json!({ "type": "is-json", "value": { "required": ["team"] } });
    assert_eq!(history.run("easy odd", asking(schema), single()), 2);
    let sends = |row: &Row| Recipe::read_unchecked(&row.recipe).sent_check().is_some();
    assert_eq!(Vec::from_iter(history.overview().rows.iter().map(sends)), [false, true]);
    let checks = Recipe::read_unchecked(&history.overview().rows[0].recipe).checks;
    assert_eq!(Vec::from_iter(checks.iter().map(|check| check.hidden)), [true, false]);
}
