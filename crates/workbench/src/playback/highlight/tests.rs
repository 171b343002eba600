use proptest::prelude::*;

use super::*;
use crate::playback::{Edit, coloured, compare, marked};
use reflexion_core::recipe::Language::{JavaScript, Python};
use reflexion_core::recipe::Named;

/// Each token as its initial and its text.
fn listed(text: &str, tokens: Vec<(Span, Token)>) -> String {
    let each =
        tokens.iter().map(|(at, token)| format!("{:.1}:{}", token.name(), &text[at.range()]));
    each.collect::<Vec<_>>().join(" ")
}

#[test]
fn code_falls_into_tokens() {
    let cases = [
        (Python, "def won(n): return 1_000 # 원", "k:def f:won k:return n:1_000 c:# 원"),
        (Python, r#"f"{n}#\"" + rb'x' + buffer"#, r#"s:f"{n}#\"" s:rb'x'"#),
        (Python, "'''it's\nif''' if ''", "s:'''it's\nif''' k:if s:''"),
        (Python, "a // 1.5e-3 - .5 + x2", "n:1.5e-3 n:.5"),
        (Python, "'open\npass", "s:'open k:pass"),
        (Python, "let = null", ""),
        (JavaScript, "const a = `x\n${y}`; // if", "k:const s:`x\n${y}` c:// if"),
        (JavaScript, "/* a\n*/ p.catch(e) /* open", "c:/* a\n*/ f:catch c:/* open"),
        (JavaScript, "s.split(/['/]/g) / 2 / n", "f:split s:/['/]/ n:2"),
        (JavaScript, "return /a/ # def", "k:return s:/a/"),
    ];
    for (language, code, expected) in cases {
        assert_eq!(listed(code, highlight(code, language)), expected);
    }
}

#[test]
fn only_the_code_in_a_reply_is_coloured() {
    let cases = [
        ("It's 1 for you:\n```python\npass\n```\nand 2", None, "k:pass"),
        ("```JS\nlet a\n```\n~~~py title\nNone\n~~~", Some(Python), "k:let k:None"),
        ("```python\r\nreturn 1```\r\nif 2", None, "k:return n:1"),
        ("1. Step\n   ```py\n   return 'cut", None, "k:return s:'cut"),
        ("````py\n'''\n```\n'''\n````\nif", None, "s:'''\n```\n'''"),
        ("```json\n{\"a\": 1}\n```", Some(Python), ""),
        ("```\nx = 1\n```\n```\nIt is 2\n```", Some(Python), "n:1"),
        ("```\nx = 1\n```", None, ""),
        ("```python", Some(Python), ""),
        ("# Adds.\ndef f():\n    return 1", Some(Python), "c:# Adds. k:def f:f k:return n:1"),
        ("    return 1", Some(Python), "k:return n:1"),
        ("def f():\n    return 1", None, ""),
        ("I can't do that in 2 lines.\nfor now, it is not possible.", Some(Python), ""),
        ("Use ```x``` if it is 1", Some(Python), ""),
    ];
    for (reply, language, expected) in cases {
        assert_eq!(listed(reply, highlight_reply(reply, language)), expected, "{reply}");
    }
}

#[test]
fn the_longest_reply_takes_one_pass() {
    for unit in ["'\n", "(/[\n", "1\n```\n```js\n", "/* * */"] {
        let count = 2_000_000 / unit.len();
        let reply = format!("```js\n{}", unit.repeat(count));
        assert_eq!(highlight_reply(&reply, None).len(), count, "{unit}");
    }
}

#[test]
fn colours_lie_over_marks_and_changes() {
    let (old, new) = ("return 'a b'", "return 'a c'");
    let segments = marked(new, &[(3..8).into()], Some(&compare(old, new)));
    let segments = coloured(segments, &highlight(new, Python));
    let drawn: Vec<_> = segments.iter().map(|s| (&*s.text, s.edit, s.mark, s.token)).collect();
    let (keyword, string) = (Some(Token::Keyword), Some(Token::String));
    let expected = [
        ("ret", Edit::Kept, None, keyword),
        ("urn", Edit::Kept, Some(0), keyword),
        (" ", Edit::Kept, Some(0), None),
        ("'", Edit::Kept, Some(0), string),
        ("a ", Edit::Kept, None, string),
        ("b", Edit::Removed, None, None),
        ("c", Edit::Added, None, string),
        ("'", Edit::Kept, None, string),
    ];
    assert_eq!(drawn, expected);
}

#[test]
fn tokens_of_another_text_lose_none_of_this_one() {
    let tokens = [(1, 2), (5, 3), (4, 99)].map(|(start, end)| (Span { start, end }, Token::Number));
    let segments = coloured(marked("한국어", &[], None), &tokens);
    assert_eq!(segments.iter().map(|s| s.text.as_str()).collect::<String>(), "한국어");
}

const AWKWARD: &str =
    r#"(```|```py\n|```js\n|'''|/\*|\*/|if|1e|[-'"`/\\\[\]#(.rf1 \n한😀]|\PC){0,30}"#;

proptest! {
    #![proptest_config(ProptestConfig::with_cases(500))]

    #[test]
    fn tokens_are_in_order_and_colour_exactly_their_text(text in AWKWARD, python: bool) {
        let language = if python { Python } else { JavaScript };
        for tokens in [highlight(&text, language), highlight_reply(&text, Some(language))] {
            prop_assert!(tokens.iter().all(|(span, _)| text.get(span.range()).is_some_and(|t| !t.is_empty())));
            prop_assert!(tokens.windows(2).all(|pair| pair[0].0.end <= pair[1].0.start));

            let segments = coloured(marked(&text, &[], Some(&compare("if 1", &text))), &tokens);
            let shown = segments.iter().filter(|s| s.edit != Edit::Removed);
            prop_assert_eq!(shown.map(|s| s.text.as_str()).collect::<String>(), text.as_str());
            let painted: String = segments.iter().filter(|s| s.token.is_some()).map(|s| s.text.as_str()).collect();
            prop_assert_eq!(painted, tokens.iter().map(|(span, _)| &text[span.range()]).collect::<String>());
        }
    }
}
