use proptest::prelude::*;

use super::*;
use reflexion_core::text::reasoning::{Answer, names_a_marker};

/// The reply to `text` in deltas of `characters` and reads of `bytes`. The live view must agree.
fn read(text: &str, characters: usize, bytes: usize) -> Reply {
    let text: Vec<char> = text.chars().collect();
    let wire: String = text.chunks(characters).map(|c| content(&String::from_iter(c))).collect();
    let wire = wire + &finish("length");
    let steps: Vec<_> = wire.as_bytes().chunks(bytes).map(|b| Step::Bytes(b.into())).collect();
    let world = World::new([paced(200, steps)]);
    let reply = world.complete(&request()).unwrap();
    assert_eq!(world.shown().text, reply.text);
    assert_eq!(world.shown().reasoning.trim(), reply.reasoning.trim());
    reply
}

#[test]
fn tags_mark_reasoning() {
    for (text, reasoning, answer) in [
        ("<think>hm</think>4", "hm", "4"),
        ("\n<think>a < b</think>\n\n4 \n", "a < b", "4 \n"),
        ("<think>\n\n</think>\n\n4", "", "4"),
        ("<think>hm</thi", "hm</thi", ""),
        ("<think>hm</think>Use </think>\n", "hm", "Use </think>\n"),
        ("It's a 5\" nail.</think>4", "It's a 5\" nail.", "4"),
        ("An \"open quote\n</think>\n4", "An \"open quote\n", "4"),
        ("```\nx\n```\nso {\"n\":0}</think>{\"n\":1}", "```\nx\n```\nso {\"n\":0}", "{\"n\":1}"),
        ("so four </think> 4", "so four ", "4"),
        ("</think>\n4", "", "4"),
        ("<thinking>maybe 41</thinking>42", "maybe 41", "42"),
        ("<|channel>thought\nhm<channel|>4", "\nhm", "4"),
        ("So: <think>\nhm\n</think>4", "\nhm\n", "So: 4"),
        ("<think>a</think>b</think>4", "ab", "4"),
        // As llama.cpp serves SmolLM3, whose template ends in an empty block of reasoning.
        ("\n4", "", "4"),
        ("\r\n\n    return 4\n\n", "", "    return 4\n\n"),
    ] {
        for size in [1, 3, 1000] {
            let reply = read(text, size, 1000);
            assert_eq!((reply.reasoning.as_str(), reply.text.as_str()), (reasoning, answer));
        }
    }
}

#[test]
fn honest_text_is_never_altered() {
    for text in [
        "    return 1\n\n",
        " \n",
        "<thin",
        r#"{"tag": "a \" </think> B"}"#,
        r#"{"tip": "```", "tag": "</think>"}"#,
        "```xml\n</think>\n```",
        "s.split('</think>')",
        "END = \"\"\"\n</think>\n\"\"\"",
        "Close it with `</think>`",
        "The tag </think> ends it, so write </think>.",
        "Write it like <think>hm</think> and go on",
    ] {
        for size in [1, 3, 1000] {
            let reply = read(text, size, 1000);
            assert_eq!((reply.reasoning.as_str(), reply.text.as_str()), ("", text));
        }
    }
}

#[test]
fn a_field_for_reasoning_leaves_the_answer_alone() {
    for fields in [
        json!({ "reasoning": "hm" }),
        json!({ "reasoning": null, "reasoning_content": "hm" }),
        json!({ "reasoning": "hm", "reasoning_content": "hm" }),
    ] {
        let reply = complete(stream(&[delta(fields), content("a</think>b")])).unwrap();
        assert_eq!((reply.reasoning.as_str(), reply.text.as_str()), ("hm", "a</think>b"));
    }
}

const PIECES: &[&str] = &[
    "<think>",
    "</think>",
    "</think>",
    "</",
    "<",
    "think>",
    " ",
    "\n",
    "\r",
    "\"",
    "'",
    "`",
    "```",
    "\\",
    "a",
    "a ",
    ".",
    "5",
    "é",
    "🙂",
    "\u{feff}",
    "<thought>",
    "<|end|>",
    "<|channel|>final",
    "<|message|>",
];

proptest! {
    #![proptest_config(ProptestConfig::with_cases(1000))]

    #[test]
    fn splitting_never_changes_the_reply(
        pieces in prop::collection::vec(prop::sample::select(PIECES), 0..14),
        characters in 1..9usize,
        bytes in 1..90usize,
    ) {
        let text = pieces.concat();
        let whole = read(&text, 1000, 100_000);
        prop_assert_eq!(&read(&text, characters, bytes), &whole);
        let text = text.trim_start_matches(['\r', '\n']);
        prop_assert_eq!(&Answer::of(text).text, &whole.text);
        prop_assert!(names_a_marker(text) || whole.text == text);
    }
}
