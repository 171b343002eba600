//! A teacher's exercise: its sheet, its result, and those that a room cannot take.

use serde_json::{Value, json};

use super::{SECRET, document, entry, exercise, opening, play};
use crate::activity::{Activity, Sheet};
use reflexion_core::text;
use reflexion_engine::trials::scripted::{CutOff, Fail, Say, Turn, assert_holds};
use reflexion_workbench::share::Standing::{self, *};
use reflexion_workbench::share::fingerprint;

const RIGHT: Turn = Say("Yes, with marzipan.");

fn keys(activity: &Activity) -> Vec<String> {
    activity.sheet().fields.into_iter().map(|field| field.key).collect()
}

#[test]
fn the_open_parts_are_the_fields() {
    let cases: [(&[&str], &[&str]); 6] = [
        (&["prompt"], &["prompt"]),
        (&["system", "stop"], &["system", "trials"]),
        (&["reflector", "memory"], &["reflector", "memory"]),
        (&["checks"], &["contains", "lacks"]),
        (&["actor"], &["actor"]),
        (&["strategy"], &["strategy"]),
    ];
    for (open, expected) in cases {
        let activity = exercise(json!({ "exercise": opening(open) }));
        assert_eq!(keys(&activity), expected);
        assert!(activity.admit(&activity.sheet().start()).is_ok(), "{open:?}");
    }
    let fields = exercise(json!({})).sheet().fields;
    assert_eq!(fields.iter().filter(|field| !field.is_extra).count(), 1);
}

#[test]
fn a_sheet_has_nothing_of_a_hidden_check_or_of_what_the_model_is_not_told() {
    let vars = json!({ "who": "Bo", "word": SECRET, "sum": "4711", "solution": "by parts" });
    let checks = json!([
        { "type": "contains", "value": "Yes" },
        { "type": "contains", "value": "{{sum}}", "reveal": false },
        { "type": "icontains", "name": "Hush", "value": "{{word}}", "hidden": true },
    ]);
    let cases = json!([{ "vars": { "who": "Al", "word": "a", "sum": "1" } }, { "vars": vars }]);
    for open in [&["prompt", "checks"][..], &["system"]] {
        let changes = json!({ "checks": checks, "cases": cases, "exercise": opening(open) });
        let sheet = json!(Activity::of_exercise(&document(changes), 1).unwrap().sheet());
        let unseen = [SECRET, "word", "Hush", "4711", "by parts", "Al"];
        assert_holds(&sheet.to_string(), &["Accept.", "Bo", "Yes", "sheet.hidden"], &unseen);
    }
}

#[test]
fn a_teachers_comments_stay_with_the_teacher() {
    let (prompt, system) = ("Answer {{who}}.{# It is marzipan. #}", "{# marzipan #}Be brief.");
    for open in [["prompt"], ["system"]] {
        let changes = json!({ "prompt": prompt, "system": system, "exercise": opening(&open) });
        let activity = exercise(changes);
        let sheet = activity.sheet();
        assert_holds(&json!(sheet).to_string(), &["Answer ", "Bo", "Be brief."], &[SECRET]);
        let played = play(&activity, &sheet.start(), &[RIGHT]);
        assert_eq!(played.model.conversation(0), "Be brief.\n\nAnswer Bo.");
    }
}

#[test]
fn what_a_tag_reads_is_on_no_sheet() {
    let quiz = json!([{ "ask": "Why?", "answer": SECRET }]);
    let cases = json!([{ "vars": { "who": "Bo", "word": SECRET, "quiz": quiz } }]);
    for tag in [
        "{{ word | length }}",
        "{% for item in quiz %}{{item.ask}}{% endfor %}",
        "{% if who == 'Al' %}{{word}}{% endif %}",
        "{% filter length %}{{word}}{% endfilter %}",
        "{% set own = word %}",
    ] {
        let prompt = format!("Ask {{{{who}}}}: {tag}");
        let open = exercise(json!({ "prompt": prompt, "cases": cases }));
        assert_holds(&json!(open.sheet()).to_string(), &["Bo"], &[SECRET]);
        assert!(open.admit(&entry(&[("prompt", &format!("{tag} Now, {{{{who}}}}."))])).is_ok());
        for name in ["word", "quiz", "own", "item.answer"] {
            let peeking = entry(&[("prompt", &format!("{prompt}{{{{{name}}}}}"))]);
            assert!(open.admit(&peeking).unwrap_err().says("entry.variable"), "{tag} {name}");
        }
    }
}

#[test]
fn a_locked_wording_is_shown_without_its_tags() {
    let text = "{% set answer = 'marzipan' %}Ask {{who}}.{% if who == 'Al' %}marzipan{% endif %}";
    let changes = json!({ "prompt": text, "system": text, "exercise": opening(&["stop"]) });
    let facts = exercise(changes).sheet().facts;
    assert_eq!([0, 1].map(|at| facts[at].text.to_string()), ["…Ask Bo.…"; 2]);
}

#[test]
fn a_sheet_of_many_checks_can_be_read_back() {
    let checks = vec![json!({ "type": "contains", "value": "Yes" }); 200];
    let sheet = exercise(json!({ "checks": checks })).sheet();
    assert_eq!(serde_json::from_str::<Sheet>(&json!(sheet).to_string()).unwrap(), sheet);
    assert!(sheet.facts.iter().any(|fact| fact.text.to_string().ends_with("and 180 more")));
}

#[test]
fn a_turn_is_judged_by_the_goal() {
    let mut goal = opening(&["prompt"]);
    goal["goal"] = json!({ "trials": 1 });
    let changes = json!({ "strategy": "retry", "stop": { "max_trials": 2 }, "exercise": goal });
    let activity = exercise(changes);
    let cases: [(&[Turn], Standing, &str); 6] = [
        (&[RIGHT], Met, "judged.met"),
        (&[Say("No."), RIGHT], OverBudget, "judged.over-budget"),
        (&[Say("Yes.")], HiddenFailed, "judged.hidden-failed"),
        (&[Say("No."), Say("Never.")], Failed, "judged.failed"),
        (&[CutOff("Ye"), CutOff("Ye")], Undecided, "judged.cut-off"),
        (&[Fail], Undecided, "judged.undecided"),
    ];
    for (replies, standing, remark) in cases {
        let played = play(&activity, &entry(&[("prompt", "Say yes to {{who}}.")]), replies);
        assert_eq!((played.judged.standing, &*played.judged.remark.code), (standing, remark));
        assert_eq!(played.model.prompt(0), "Say yes to Bo.");
    }
}

#[test]
fn the_attendee_can_be_the_reflector() {
    let roles = json!({ "reflector": { "human": true } });
    let activity = exercise(json!({ "roles": roles, "exercise": opening(&["strategy"]) }));
    assert_eq!(keys(&activity), ["lesson"]);
    assert!(activity.admit(&entry(&[])).unwrap_err().says("entry.empty"));
    let played = play(&activity, &Activity::lesson_entry("Say {{word}}."), &[Say("No."), RIGHT]);
    assert!(played.judged.solved());
    assert_holds(&played.model.prompt(1), &["Say {{word}}."], &[SECRET]);
}

#[test]
fn a_run_that_asks_for_hints_goes_on_without_any() {
    let changes = json!({ "ask_for_hints": true, "strategy": "retry" });
    let played = play(&exercise(changes), &entry(&[]), &[Say("No."), RIGHT]);
    assert!(played.judged.solved());
    assert_eq!(played.model.prompt(1), "Answer Bo.");
}

#[test]
fn an_attendees_phrases_are_further_visible_checks() {
    let activity = exercise(json!({ "strategy": "feedback", "exercise": opening(&["checks"]) }));
    let entry = entry(&[("contains", " cake \n\n{{who}}"), ("lacks", "maybe")]);
    let played = play(&activity, &entry, &[Say("Yes, maybe."), Say("Yes Bo, marzipan cake.")]);
    assert_eq!(played.runs[0].state().trials[0].failure_count(), 3);
    assert!(played.judged.solved());
}

#[test]
fn its_id_is_that_of_its_runs_class_table() {
    let activity = exercise(json!({}));
    let played = play(&activity, &entry(&[("system", "Be kind.")]), &[RIGHT]);
    let recipe = &played.runs[0].header.recipe;
    assert_eq!(activity.id(), fingerprint(&json!(recipe.exercise)));
    let restored: Activity = serde_json::from_str(&json!(activity).to_string()).unwrap();
    assert_eq!((restored.id(), restored.sheet()), (activity.id(), activity.sheet()));
}

#[test]
fn an_exercise_that_a_room_cannot_take_says_why() {
    let long = |length: usize| "a".repeat(length);
    let cases: [(Value, usize, &str); 9] = [
        (json!({ "exercise": null }), 0, "activity.no-exercise"),
        (json!({}), 1, "activity.no-case"),
        (json!({ "prompt": "" }), 0, "import.problems"),
        (json!({ "roles": { "actor": { "human": true } } }), 0, "activity.needs-person"),
        (json!({ "checks": [{ "type": "human", "value": "Kind?" }] }), 0, "activity.needs-person"),
        (json!({ "memory": { "kind": "notebook" } }), 0, "activity.notebook"),
        (json!({ "exercise": opening(&[]) }), 0, "activity.nothing-open"),
        (
            json!({ "prompt": long(3001), "exercise": opening(&["prompt"]) }),
            0,
            "activity.nothing-open",
        ),
        (json!({ "exercise": { "instructions": long(60_000) } }), 0, "activity.too-large"),
    ];
    for (changes, case, expected) in cases {
        let refusal = Activity::of_exercise(&document(changes), case).unwrap_err();
        assert_eq!(refusal.code, expected);
        assert!(text::has_code(expected));
    }
}
