use crate::worlds::react::{Inquiry, read};

fn is_inquiry(line: &str) -> bool {
    Inquiry::read(line).is_some()
}

#[test]
fn the_first_action_is_found_in_any_dress() {
    for reply in [
        "Thought: t\nAction: Search[a]",
        "**Thought 2:** t\r\n\r\n**Action 2:** `Search[a]`\r\n",
        "### THOUGHT:\nt\n### ACTION:\n```text\nSearch[a]\n```",
        "- **Thought**: t\n**Action**: Search[a]",
        "Thought：t Action：Search[a]",
        "t\nSearch[a]\nFinish[b]",
        "Thought: t\nAction: Search[a]\nObservation: made up\nThought: u\nAction: Finish[b]",
    ] {
        let turn = read(reply, &is_inquiry);
        assert_eq!((&*turn.thought, &*turn.action), ("t", "Search[a]"), "{reply}");
    }
    for (reply, action) in [
        ("Thought: my action: none\nAction: Finish[b]", "Finish[b]"),
        ("A transaction: none", ""),
        ("Thought: t\nObservation: made up\nAction: Finish[b]", ""),
        ("Action: -\t-", ""),
    ] {
        assert_eq!(read(reply, &is_inquiry).action, action, "{reply}");
    }
}

#[test]
fn an_inquiry_is_a_verb_and_what_its_brackets_hold() {
    use Inquiry::*;
    for (action, expected) in [
        ("search(\"a b\")", Some(Search("a b"))),
        ("Look up: 'a'", Some(Lookup("a"))),
        ("Finish**[ a ].", Some(Finish("a"))),
        ("Search[Mercury (planet)]", Some(Search("Mercury (planet)"))),
        ("Finish[[1, 2]]", Some(Finish("[1, 2]"))),
        ("Finish[a [b]", Some(Finish("a [b"))),
        ("Search[a] and then Search[b]", Some(Search("a"))),
        ("Finish(a) (I am sure)", Some(Finish("a"))),
        ("Search[]", None),
        ("Search[a", None),
        ("Search a", None),
        ("Guess[a]", None),
    ] {
        assert_eq!(Inquiry::read(action), expected, "{action}");
    }
}

proptest::proptest! {
    #[test]
    fn any_reply_gives_one_trimmed_line(
        reply in r"(Action|Thought|Observation|Search|```|[:：\[\]()*'\n\r\t İ-]|\PC){0,30}"
    ) {
        let action = read(&reply, &is_inquiry).action;
        assert!(!action.contains('\n') && action == action.trim());
    }
}

#[test]
fn an_answer_may_be_long_or_span_lines() {
    for answer in ["é".repeat(600), "{\n  \"a\": [1]\n}".into()] {
        let turn = read(&format!("Action: Finish[{answer}]\nI am sure."), &is_inquiry);
        assert_eq!(Inquiry::read(&turn.action), Some(Inquiry::Finish(&answer)));
        assert!(turn.is_closed);
    }
}
