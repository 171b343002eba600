use super::*;

/// The answer and the reasoning, which must be the same in pieces of any size.
fn read(reply: &str) -> (String, String) {
    let characters: Vec<char> = reply.chars().collect();
    let [first, others @ ..] = [1000, 1, 3].map(|size| {
        let mut reader = Reader::default();
        characters.chunks(size).for_each(|piece| reader.push(&String::from_iter(piece)));
        reader.finish();
        let pieces = reader.answer.pieces.iter().map(|piece| &reply[piece.clone()]);
        assert_eq!(pieces.collect::<String>(), reader.answer.text);
        (reader.answer.text, reader.reasoning)
    });
    others.iter().for_each(|other| assert_eq!(other, &first, "{reply}"));
    assert_eq!(Answer::of(&first.0).text, first.0, "a second reading of {reply}");
    first
}

#[test]
fn each_family_of_models_is_read() {
    for form in [
        "<think>%</think>@",
        "\n<think>\n%\n</think>\n\n@",
        "%</think>@",
        "<thinking>%</thinking>@",
        "<Thinking>%</think>@",
        "<thought>%</thought>@",
        "%\n</thought>\n@",
        "<reasoning>%</reasoning>@",
        "<|channel>thought\n%<channel|>@<turn|>",
        "%<channel|>@",
        "<unused94>thought\n%<unused95>@",
        "<|channel|>analysis<|message|>%<|end|><|start|>assistant<|channel|>final<|message|>@<|return|>",
        "<|start|>assistant<|channel|>analysis<|message|>%<|end|>\n<|start|>assistant<|channel|>final <|constrain|>json<|message|>@<|end|>",
        "%<|end|><|start|>assistant<|channel|>final<|message|>@",
        "analysis%assistantfinal@",
        " to=self<|message|>%<|eom|><|start|>assistant to=user<|message|>@<|eot|>",
        "[THINK]%[/THINK]@",
        "◁think▷%◁/think▷@",
        "%<|close|>think<|sep|><|open|>response<|sep|>@<|close|>response<|sep|>",
        "<|START_THINKING|>%<|END_THINKING|><|START_RESPONSE|>@<|END_RESPONSE|>",
        "<seed:think>%</seed:think>@",
        "<mm:think>%</mm:think>@",
        "%\n</longcat_think>\n@",
        "<think:opensource>%</think:opensource>@",
        "<|inner_prefix|>%<|inner_suffix|>@",
        "<|think|>%<|end|><|begin|>assistant<|content|>@<|end|>",
        "<|begin_of_thought|>%<|end_of_thought|>\n<|begin_of_solution|>@<|end_of_solution|>",
        "%\n[BEGIN FINAL RESPONSE]\n@[END FINAL RESPONSE]",
        "<think>one</think>\n<think>%</think>@",
        "<think></think>%</think>@",
        "<think>%</think>@</think>\n",
        "<think>I write <thinking>%</thinking> first</think>@",
        "<think>hm</think><thinking>%</thinking>@",
    ] {
        for (draft, answer) in [("maybe 41", "42"), (r#"maybe {"n":42}"#, r#"{"n":7}"#)] {
            let (found, reasoning) = read(&form.replace('%', draft).replace('@', answer));
            assert_eq!(found, answer, "{form}");
            assert!(reasoning.contains(draft), "{form}");
        }
    }
}

#[test]
fn reasoning_may_stand_anywhere_and_need_not_end() {
    for (reply, answer) in [
        ("<think>hm", ""),
        ("<|channel|>analysis<|message|>42<|end|>", ""),
        ("<|channel|>final<|message|>42", "42"),
        ("<|channel>thought\n<channel|>42", "42"),
        ("Sure. <think>41?</think>42", "Sure. 42"),
        ("Let me see <thinking>\n41\n</thinking>42", "Let me see 42"),
        ("42\n<thought>or 41</thought>", "42"),
        ("{} <think>or []", "{}"),
        (r#"or {"n":"</think>{"n":1}"#, r#"{"n":1}"#),
    ] {
        assert_eq!(read(reply).0, answer, "{reply}");
    }
}

#[test]
fn a_marker_that_is_written_about_is_text() {
    for reply in [
        r#"{"tag": "<thought>", "end": "</thought>"}"#,
        "```\n<|channel|>analysis<|message|>\n```",
        "Wrap it as <think>this</think> to reason.",
        "Tags: <think>, </think>.",
        "これは<think>タグです。",
        "const tags = /<think>.*?<\\/think>/s;",
        "let all: Vec<Thought> = vec![];",
        "[think](https://example.com) again",
        "<entry>\n<thought>Rain.</thought>\n</entry>",
        "<reasoning kind=\"short\">Rain.</reasoning>",
        "The turn ends with <|end|>",
        "analysis of the final assistant",
    ] {
        assert_eq!(read(reply), (reply.to_owned(), String::new()));
    }
}

#[test]
fn a_range_of_the_answer_is_placed_in_the_reply() {
    let reply = "<think>a</think>One. <think>b</think>Two";
    let answer = Answer::of(reply);
    for (range, text) in [(0..5, "One. "), (5..8, "Two"), (3..6, ". <think>b</think>T"), (5..5, "")]
    {
        assert_eq!(&reply[answer.place(range)], text);
    }
}
