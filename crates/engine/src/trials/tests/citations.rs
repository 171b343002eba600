//! Whoever the actor is, it may cite only what it was shown.

use super::*;

const CITES: &str = "Rome [1]\n[1] brandt";
const FINISH: &str = "Finish[Rome [1]\n[1] brandt]";

fn citing(titles: Value, changes: Value) -> Value {
    let documents = json!([
        { "title": "brandt", "text": "Ilse Brandt, the painter. She was born in Rome" },
        { "title": "keller", "text": "Keller was a painter, and a sculptor in wood and stone." },
    ]);
    let checks = json!([{ "type": "citations", "value": titles }]);
    let recipe = json!({ "actor": "react", "checks": checks, "strategy": "single" });
    with(with(recipe, json!({ "sources": { "documents": documents } })), changes)
}

/// The codes of the last trial's failures.
fn failures(recipe: Value, replies: &[&'static str]) -> String {
    let state = play(recipe, &replies.iter().copied().map(Say).collect::<Vec<_>>()).0.state();
    let last = state.trials.last().unwrap();
    assert!(last.score.is_some());
    last.failures().map(|(_, found)| found.message.code.replace("citations.", "")).collect()
}

#[test]
fn react_may_cite_only_the_articles_that_it_has_opened() {
    for titles in [json!(null), json!([]), json!(["brandt", "keller"])] {
        for (replies, expected) in [
            (&[FINISH][..], "invented"),
            (&["Search[painter sculptor]", FINISH], "invented"),
            (&["Search[Brandt]", FINISH], ""),
            (&["Search[Brandt]", "Finish[Rome [1]\n[1] brandt: Ilse Brandt]"], ""),
        ] {
            assert_eq!(failures(citing(titles.clone(), json!({})), replies), expected, "{titles}");
        }
    }
    let other = citing(json!(["keller"]), json!({}));
    assert_eq!(failures(other, &["Search[Brandt]", FINISH]), "not-allowed");
}

#[test]
fn an_earlier_search_counts_only_if_its_trial_leads_to_this_one() {
    let twice = |strategy| json!({ "strategy": strategy, "stop": { "max_trials": 2 } });
    let replies = ["Search[Brandt]", "Finish[Rome]", FINISH];
    assert_eq!(failures(citing(json!(null), twice("feedback")), &replies), "");
    assert_eq!(failures(citing(json!(null), twice("retry")), &replies), "invented");
}

#[test]
fn a_plain_actor_may_cite_what_it_was_given() {
    for (given, expected) in [("brandt", ""), ("keller", "invented")] {
        let mut recipe = citing(json!(["brandt", "keller"]), json!({ "actor": "direct" }));
        recipe["sources"]["given"] = given.into();
        assert_eq!(failures(recipe, &[CITES]), expected, "{given}");
    }
    let unseen = citing(json!(["brandt"]), json!({ "actor": "direct", "prompt": "TASK" }));
    assert_holds(&format!("{:?}", Recipe::read(&unseen).err()), &["citations.unseen"], &[]);
    let in_the_task = citing(json!(["brandt"]), json!({ "actor": "direct", "sources": {} }));
    assert_eq!(failures(in_the_task, &[CITES]), "");
}
