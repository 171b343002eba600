//! The proposer's untidy replies.

use crate::improve::reading::rule_in;
use reflexion_core::record::{Ending, Reply};

const RULE: &str = "Write dates as YYYY-MM-DD.";

fn read(text: &str, ending: Ending) -> Option<String> {
    rule_in(&Reply { text: text.replace("RULE", RULE), ending, ..Reply::default() })
}

#[test]
fn the_rule_is_found_however_it_is_dressed() {
    for text in [
        "RULE",
        "\"RULE\"",
        "“RULE”\r\n",
        "Rule: RULE",
        "They are all in cents, as in: 1250. Rule: RULE",
        "All expected values are short.\n\nRule: RULE",
        "**Rule 1:** \"RULE\"",
        "### Rule\n\n> *RULE*",
        "Sure! RULE",
        "Sure, here is the rule:\n\n- RULE\n- Be brief.",
        "Here's a rule that fixes it: RULE",
        "1. RULE\n2. Be brief.",
        "```text\nRULE\n```",
        "<think>Rule: no.</think>\nRULE",
        "The model writes the month out.\nThe expected dates have digits.\n\nRULE",
        "Dates differ in form.\n\n**General rule:**\nRULE\n\nThis rule makes them alike.",
        "RULE\n\nExplanation: it helps.",
        "RULE (4 words)",
        "```json\n{\"rule\": \"RULE\"}\n```",
        "ルール：RULE",
    ] {
        assert_eq!(read(text, Ending::Complete).as_deref(), Some(RULE), "{text}");
    }
}

#[test]
fn what_belongs_to_the_rule_stays() {
    for text in [
        "\"urgent\" means \"high\"",
        "Format: NAME | DATE",
        "Answer as {\"team\": \"billing\"}.",
        "Based on the amount, set priority to: high or low.",
        "24-hour times only.",
    ] {
        assert_eq!(read(text, Ending::Complete).as_deref(), Some(text));
    }
    assert_eq!(
        read("Write it as:\nNAME | DATE", Ending::Complete).unwrap(),
        "Write it as: NAME | DATE"
    );
}

#[test]
fn only_whole_sentences_are_taken_from_a_reply_that_was_cut_off() {
    for text in ["RULE For exam", "\"RULE Also, e.g. the", "RULE\n\nThis rule ens"] {
        assert_eq!(read(text, Ending::Length).as_deref(), Some(RULE), "{text}");
    }
    for text in ["Write dates as YY", "<think>Write dates well.", "Here is the rule:\nWrite", ""] {
        assert_eq!(read(text, Ending::Length), None, "{text}");
    }
}
