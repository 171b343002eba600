//! A corrected label changes its case and the scores, and nothing else.

use super::*;
use reflexion_core::experiment::failures::{self, Correction, NewLabel, Row};

const REPLY: &str = r#"{"team": "sales", "note": "{{q}}", "order": null, "count": 7}"#;

impl History {
    fn rows(&self) -> Vec<Row> {
        report::failures(self.shown(), &failures::Query::default()).rows
    }

    /// Gives the case as it has become.
    fn correct(&mut self, row: usize, to: NewLabel) -> Result<Value, Message> {
        let Row { run, cause, .. } = self.rows().remove(row);
        let correction = Correction { run, cause, to, time: "2026-01-02T00:00:00Z".into() };
        let (experiment, shelf) = self.all.last_mut().unwrap();
        let events = shelf.borrow()[&run].clone();
        let (new, case) =
            self.bench.drive(versions::correct(experiment, correction, &events, &self.bench))?;
        shelf.borrow_mut().extend(new.entries.into_iter().map(|it| (it.run, it.events)));
        *experiment = new.experiment;
        Ok(case.after)
    }
}

fn routed(teams: &[&str], prompt: &str) -> Value {
    let case = |(at, team)| json!({ "vars": { "q": at, "team": team } });
    let checks = json!([{ "type": "json-fields", "value": { "team": "{{team}}" } }]);
    json!({ "prompt": prompt, "checks": checks, "cases": Vec::from_iter(teams.iter().enumerate().map(case)) })
}

#[test]
fn every_version_follows_a_correction_and_its_undoing_and_the_row_keeps_its_place() {
    let (mut history, teams) = (History::new(|_, _| Ok(REPLY.into())), ["legal", "billing", "it"]);
    history.run("", routed(&teams, "{{q}}"), single());
    history.run("", routed(&teams, "Route {{q}}"), single());
    assert_eq!(history.correct(1, NewLabel::Got).unwrap()["vars"]["team"], "sales");
    assert_eq!(history.scores(), ["1: 1 of 3", "2: 1 of 3"]);
    let rows = history.rows();
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row.run)), [0, 1, 2]);
    let label = rows[1].label.clone().unwrap();
    assert_eq!((label.is_mended, label.was.as_deref()), (true, Some("billing")));

    history.correct(1, NewLabel::Typed(" hr ".into())).unwrap();
    assert_eq!(history.rows()[1].expected.as_deref(), Some("hr"));
    assert_eq!(history.correct(1, NewLabel::Former).unwrap()["vars"]["team"], "billing");
    assert_eq!(history.scores(), ["1: 0 of 3", "2: 0 of 3"]);

    history.correct(0, NewLabel::Got).unwrap();
    history.reload();
    assert_eq!(history.scores(), ["1: 1 of 3", "2: 1 of 3"]);
    assert_eq!((history.all.len(), history.bench.requests()), (2, 6));
    let retyped = routed(&["sales", "billing", "sales"], "Route {{q}}");
    assert_eq!(history.placed("", retyped, single()).1, Step::Rescore);
}

#[test]
fn what_came_becomes_a_label_of_the_kind_that_it_replaces() {
    for (path, old, new) in [
        ("note", json!("x"), json!("\\{{q}}")),
        ("order", json!("5"), json!("")),
        ("count", json!("5"), json!("7")),
        ("count", json!(5), json!(7)),
        ("team", json!(null), json!("sales")),
    ] {
        let mut history = History::new(|_, _| Ok(REPLY.into()));
        let own = json!([{ "type": "json-fields", "value": { path: old } }]);
        history.run(
            "",
            json!({ "checks": [], "cases": [{ "vars": { "q": 1 }, "checks": own }] }),
            single(),
        );
        assert_eq!(history.correct(0, NewLabel::Got).unwrap()["checks"][0]["value"][path], new);
        assert_eq!(history.scores(), ["1: 1 of 1"], "{path}");
    }
}

#[test]
fn what_all_cases_share_or_the_model_is_told_is_no_label() {
    for (value, is_label) in [("{{a}}", true), ("{{q}}", false), ("yes", false), ("{{a}}!", false)]
    {
        let mut history = History::new(numbered);
        let (checks, vars) =
            (json!([{ "type": "equals", "value": value }]), json!({ "q": "x", "a": "y" }));
        history.run("", json!({ "checks": checks, "cases": [{ "vars": vars }] }), single());
        assert_eq!(history.rows()[0].label.is_some(), is_label, "{value}");
    }
}

#[test]
fn a_label_that_its_check_cannot_use_changes_nothing() {
    let mut history = History::new(numbered);
    let own = json!([{ "type": "final-number", "value": 42 }]);
    history.run(
        "",
        json!({ "checks": [], "cases": [{ "vars": { "q": 1 }, "checks": own }] }),
        single(),
    );
    let refusal = history.correct(0, NewLabel::Typed("many".into())).unwrap_err();
    assert_eq!(refusal.code, "label.refused");
    assert_eq!(history.shown().plan.lineage().corrections, 0);
}

#[test]
fn trials_that_a_correction_makes_needless_are_not_paid_for_again_after_its_undoing() {
    let mut history = History::new(|_, _| Ok("Lima".into()));
    let (checks, vars) =
        (json!([{ "type": "equals", "value": "{{a}}" }]), json!({ "q": "x", "a": "Cusco" }));
    let changes = json!({ "checks": checks, "cases": [{ "vars": vars }] });
    assert_eq!(history.run("", changes, json!({ "strategies": ["reflexion"] })), 5);
    let before = history.shown().statuses().to_vec();
    history.correct(0, NewLabel::Got).unwrap();
    assert_eq!((history.scores(), history.shown().plan.spare.len()), (vec!["1: 1 of 1".into()], 4));

    history.correct(0, NewLabel::Typed("Quito".into())).unwrap();
    assert!(history.shortfall().contains("would have gone on differently"));
    assert!(!history.rows()[0].label.as_ref().unwrap().is_mended);
    history.correct(0, NewLabel::Former).unwrap();
    assert_eq!(*history.shown().statuses(), before);
    assert_eq!((history.bench.requests(), history.shown().plan.spare.len()), (5, 0));
}

#[test]
fn a_run_that_searched_wikipedia_stays_whole() {
    let mut history =
        History::new(|_, n| Ok(["Action: Search[Peru]", "Action: Finish[Lima]"][n].into()));
    let checks = json!([{ "type": "equals", "value": "{{a}}", "hidden": true }]);
    let (sources, cases) =
        (json!({ "kind": "wikipedia" }), json!([{ "vars": { "q": "x", "a": "Cusco" } }]));
    let changes = json!({ "actor": "react", "sources": sources, "checks": checks, "cases": cases });
    assert_eq!(history.run("", changes, single()), 2);
    history.reload();
    history.correct(0, NewLabel::Got).unwrap();
    assert_eq!(history.scores(), ["1: 1 of 1"]);
}
