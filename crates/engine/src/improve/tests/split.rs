//! The outlook.

use super::*;
use crate::improve::outlook;

fn sizes(document: &Value, max_calls: Option<u32>) -> ([usize; 4], Vec<String>) {
    let Outlook { split, notes, .. } = outlook(document, Options { max_calls, seed: 0 }).unwrap();
    let parts = [split.sealed, split.choose, split.learn, split.unused];
    (parts.map(|part| part.len()), notes.into_iter().map(|note| note.code).collect())
}

#[test]
fn the_order_is_that_of_the_hashes_whatever_the_prompt() {
    let cases = Vec::from_iter(
        (0..10).map(|n| json!({ "vars": { "a": format!(" Case\t{n}"), "b": "É", "label": n } })),
    );
    for prompt in ["{{a}} {{b}}", "Now: {{ b | upper }}, {{a}} and {{b}}"] {
        let document = json!({ "prompt": prompt, "checks": [{ "type": "equals", "value": "{{label}}" }], "cases": cases });
        let order = |seed| {
            let split = outlook(&document, Options { max_calls: None, seed }).unwrap().split;
            [split.sealed, split.choose, split.learn]
        };
        // By SHA-256 of "0\ncase 0 é" and so on, from Python's hashlib.
        assert_eq!(order(0), [vec![5, 8, 2, 4], vec![7, 3, 6], vec![0, 9, 1]]);
        assert_ne!(order(1), order(0));
    }
}

#[test]
fn parts_are_cut_down_to_what_can_be_paid_for() {
    assert_eq!(sizes(&orders(40), Some(82)), ([16, 10, 14, 0], vec![]));
    let all =
        ["improve.cut.sealed", "improve.cut.choosing", "improve.cut.by-cap"].map(String::from);
    assert_eq!(sizes(&orders(40), Some(40)), ([12, 4, 14, 10], all.to_vec()));
    assert_eq!(sizes(&orders(1000), None), ([100, 25, 350, 525], all[..2].to_vec()));
    let gain = |count| outlook(&orders(count), Options::default()).unwrap().smallest_gain;
    assert_eq!([gain(12), gain(15), gain(40)], [None, Some(6), Some(6)]);
}

#[test]
fn what_cannot_be_improved_is_told_what_to_add() {
    for (document, max_calls, words) in [
        (orders(7), None, "Add 3 or more"),
        (with(orders(40), json!({ "prompt": "Hello" })), None, "these 40 cases have 1"),
        (with(orders(40), json!({ "checks": [] })), None, "Add a column of expected answers"),
        (
            with(orders(40), json!({ "checks": [{ "type": "human" }] })),
            None,
            "cannot wait for a person",
        ),
        (with(orders(40), json!({ "prompt": "{{txet}}" })), None, "txet"),
        (with(orders(40), json!({ "stop": { "max_trials": "many" } })), None, "max_trials"),
        (orders(40), Some(19), "Allow at least 20"),
    ] {
        let refusal = outlook(&document, Options { max_calls, seed: 0 }).unwrap_err();
        assert_holds(&refusal.to_string(), &[words], &[]);
    }
}

#[test]
fn equal_inputs_count_as_one_in_p() {
    let mut document = orders(10);
    let cases = document["cases"].as_array().unwrap().clone();
    document["cases"] = [&cases[..]; 3].concat().into();
    let done = studio(clerk(false), expert).improve(&document, 200);
    assert_eq!(result(&done), [12, 0, 12]);
    assert!((done.state().ending().unwrap().p - 0.125).abs() < 1e-9);
}

#[test]
fn a_case_that_is_an_example_already_is_not_sealed() {
    let split = |document: &Value| outlook(document, Options::default()).unwrap().split;
    let case = split(&orders(40)).sealed[0];
    let asked = json!({ "role": "user", "content": orders(40)["cases"][case]["vars"]["text"] });
    let turns = json!([asked, { "role": "assistant", "content": "{}" }]);
    let Split { sealed, unused, .. } = split(&with(orders(40), json!({ "messages": turns })));
    assert_eq!((sealed.len(), unused), (15, vec![case]));

    let system = format!("For example, {} gives …", asked["content"]).to_uppercase();
    assert_eq!(split(&with(orders(40), json!({ "system": system }))).unused, [case]);
}
