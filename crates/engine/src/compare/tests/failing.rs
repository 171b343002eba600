//! Failures by cause, and how each labelled field fared.

use super::*;
use crate::compare::fields::{self, Confusion};
use crate::compare::results::Ratio;
use reflexion_core::experiment::failures::{Query, ROWS, Window};
use reflexion_core::recipe::Named;

/// Each case is a reply, and the team that it should name. None is urgent.
fn routed(cases: &[(&str, &str)], checks: Value, design: Value) -> (Experiment, Bench) {
    let case = |(at, (_, team)): (usize, &(&str, &str))| json!({ "vars": { "q": format!("#{at}#"), "team": team } });
    let changes =
        json!({ "checks": checks, "cases": Vec::from_iter(cases.iter().enumerate().map(case)) });
    let replies: Vec<String> = cases.iter().map(|(reply, _)| (*reply).into()).collect();
    let bench = Bench::new(move |text, _| {
        let at = text.split('#').nth(1).and_then(|at| at.parse::<usize>().ok());
        match at.map_or("LESSON", |at| &replies[at]) {
            "error" => Err(Message::new("client.refused")),
            reply => Ok(reply.into()),
        }
    });
    let experiment = unstarted("", changes, design);
    assert_eq!(bench.sit(&experiment, json!({})), None);
    (experiment, bench)
}

fn labels() -> Value {
    json!({ "type": "json-fields", "value": { "team": "{{team}}", "urgent": "false" } })
}

fn single() -> Value {
    json!({ "strategies": ["single"] })
}

const SALES: &str = r#"{"team": "sales", "urgent": false}"#;
const TICKETS: [(&str, &str); 8] = [
    (SALES, "Sales"),
    ("I cannot say.", "sales"),
    (SALES, "billing"),
    (r#"{"team": "legal", "urgent": true}"#, "billing"),
    (r#"{"team": "Sales"}"#, "billing"),
    (r#"{"team": "sales", "urgent": false} and more, cut off"#, "sales"),
    ("error", "billing"),
    (r#"{"team": "billing", "urgent": false}"#, "billing"),
];

fn window(experiment: &Experiment) -> Window {
    report::failures(experiment, &Query::default())
}

fn causes(window: &Window) -> Vec<String> {
    window.groups.iter().map(|it| format!("{} {} / {}", it.count, it.title, it.check)).collect()
}

#[test]
fn failures_are_grouped_by_check_field_and_kind_with_the_largest_first() {
    let (experiment, bench) = routed(&TICKETS, json!([labels()]), single());
    let statuses = experiment.statuses();
    let all = statuses.iter().enumerate().flat_map(|(run, status)| {
        status.tally().unwrap().failures.iter().map(move |failure| (run, failure))
    });
    let groups = failures::groups(all);
    let found = groups.iter().map(|group| {
        let runs = Vec::from_iter(group.members.iter().map(|(run, _)| *run));
        (group.cause.field.as_deref(), group.cause.kind.name(), runs)
    });
    assert_eq!(
        Vec::from_iter(found),
        [
            (Some("team"), "wrong", vec![2, 3, 4]),
            (None, "unreadable", vec![1]),
            (Some("urgent"), "wrong", vec![3]),
            (Some("urgent"), "missing", vec![4]),
            (None, "cut-off", vec![5]),
        ]
    );

    let shown = window(&experiment);
    assert_eq!((shown.failed, shown.total), (5, 7));
    let row = &shown.rows[0];
    assert_eq!(row.opens.as_deref(), Some("team: Wrong · JSON fields (hidden)"));
    assert_eq!(
        (&*row.name, &*row.input, row.expected.as_deref(), &*row.got),
        ("Case 3", "#2#", Some("billing"), "sales")
    );
    assert_eq!(shown.rows[3].expected.as_deref(), Some("team: sales\nurgent: false"));
    assert_eq!(window(&bench.reloaded(&experiment)), shown);
}

#[test]
fn an_unreadable_or_cut_off_answer_is_wrong_in_every_field_and_an_error_counts_in_none() {
    let withheld = json!({ "type": "json-fields", "value": labels()["value"], "hidden": false, "reveal": false });
    for check in [labels(), withheld] {
        let (experiment, _) = routed(&TICKETS, json!([check]), single());
        let all = fields::of(&experiment);
        let right = Vec::from_iter(all.iter().map(|field| (&*field.path, field.right[0])));
        assert_eq!(right, [("team", Ratio(2, 7)), ("urgent", Ratio(3, 7))]);
        let (labels, counts) =
            (vec!["billing".into(), "Sales".into()], vec![vec![1, 2, 1, 0], vec![0, 1, 0, 2]]);
        assert_eq!(all[0].confusion(0, 1), Some(Confusion { labels, counts }));
        assert_eq!(all[1].confusion(0, 1), None);
        assert_eq!(window(&experiment).total, 7);

        let report = report::file(&experiment, &Lens::default(), view::Export::Report);
        assert!(report.contains("29%<small>2 of 7") && report.contains("Confusion table: team"));
        assert!(!report.contains("Solved, by trial") && !report.contains("How the loops went"));
    }
}

#[test]
fn a_field_with_a_value_for_each_case_has_no_confusion_table() {
    let teams: Vec<_> = (0..13).map(|n| format!("team {n}")).collect();
    for (distinct, cases, has_one) in [(12, 24, true), (13, 26, false), (5, 5, false)] {
        let cases = Vec::from_iter((0..cases).map(|at| (SALES, &*teams[at % distinct])));
        let (experiment, _) = routed(&cases, json!([labels()]), single());
        assert_eq!(fields::of(&experiment)[0].confusion(0, 1).is_some(), has_one, "{distinct}");
    }
}

#[test]
fn labels_reach_no_prompt_of_any_strategy() {
    let checks = json!([labels(), { "type": "is-json" }]);
    let cases = [("Not JSON.", "SECRET"), (SALES, "SECRET")];
    let (experiment, bench) = routed(&cases, checks, json!({}));
    let sent = format!("{:?}", bench.sent.borrow());
    assert!(sent.contains("it must be JSON") && !sent.contains("SECRET"));
    assert!(results(&experiment).arms.iter().all(|arm| !arm.steered && arm.solved.0 == 0));
}

#[test]
fn any_check_has_causes_and_only_what_every_case_shares_is_a_field() {
    let items = json!({ "items": { "properties": { "id": { "type": "integer" } } } });
    let checks = json!([
        { "type": "is-json", "value": items },
        { "type": "contains-all", "value": ["id", "qty"], "name": "Keys" },
        { "type": "icontains", "value": "{{team}}", "hidden": true },
        { "type": "not-regex", "value": "Sure" },
        { "type": "not-regex", "value": "`" },
    ]);
    let cases = [
        (r#"[{"id": "1"}, {"id": "2"}]"#, "x"),
        ("Sure: ```\n[{\"id\": 1}, {\"id\": null}]\n```", "z"),
    ];
    let (experiment, _) = routed(&cases, checks, single());
    let shown = window(&experiment);
    assert_eq!(
        causes(&shown),
        [
            "2 [].id: Wrong / Is JSON",
            "2 \"qty\": Missing / Keys",
            "2 Missing / Contains, in any case (hidden)",
            "1 Text around the JSON / Is JSON",
            "1 Not allowed / Check 4, Does not match a pattern",
            "1 Not allowed / Check 5, Does not match a pattern",
        ]
    );
    assert_eq!(
        shown.rows[0].why.as_deref(),
        Some("[0].id is the text \"1\"; it must be an integer.")
    );
}

#[test]
fn every_unsolved_run_is_listed_and_no_other() {
    let (experiment, _) = finished("easy told taught never sly broken", json!({}), json!({}));
    let listed =
        std::collections::BTreeSet::from_iter(window(&experiment).rows.iter().map(|it| it.run));
    let statuses = experiment.statuses();
    let is_unsolved =
        |run: &usize| statuses[*run].tally().is_some_and(|it| !it.solved && it.error.is_none());
    assert_eq!(listed, (0..statuses.len()).filter(is_unsolved).collect());
    assert_eq!(listed.len(), 9);
}

#[test]
fn a_window_is_a_part_of_the_rows_that_an_arm_a_text_and_a_group_leave() {
    let cases =
        Vec::from_iter((0..70).map(|at| if at < 60 { (SALES, "Billing") } else { ("?", "x") }));
    let design = json!({ "strategies": ["single"], "prompts": ["Again: {{q}}"] });
    let (experiment, _) = routed(&cases, json!([labels()]), design);
    let ask = |arm, text: &str, group: Option<&String>, from| {
        let query = Query { arm, text: text.into(), group: group.cloned(), from };
        let found = report::failures(&experiment, &query);
        (found.total, found.from, found.rows.len(), found.rows.first().map(|row| row.run))
    };
    let keys = Vec::from_iter(window(&experiment).groups.into_iter().map(|group| group.key));
    assert_eq!(ask(None, "", None, 0), (140, 0, ROWS, Some(0)));
    assert_eq!(ask(None, "", None, usize::MAX), (140, 100, 40, Some(100)));
    assert_eq!(ask(Some(1), "", keys.first(), 50), (60, 50, 10, Some(101)));
    assert_eq!(ask(None, "", keys.get(1), 0), (20, 0, 20, Some(120)));
    assert_eq!(ask(Some(0), " #65# ", None, 0), (1, 0, 1, Some(130)));
    assert_eq!(ask(Some(0), "SALES", keys.get(1), 0), (60, 0, ROWS, Some(0)));
    assert_eq!(ask(None, "nowhere", None, 0), (0, 0, 0, None));
}

#[test]
fn a_schemas_failure_shows_the_one_value_beside_the_one_that_it_wants() {
    let schema = json!({ "properties": { "team": { "const": "billing" } } });
    let checks = json!([{ "type": "is-json", "value": schema }]);
    let row = window(&routed(&[(SALES, "")], checks, single()).0).rows.remove(0);
    assert_eq!(
        (row.expected.as_deref(), &*row.got, row.why),
        (Some(r#""billing""#), r#""sales""#, None)
    );
}
