//! Finding the rule in a proposer's reply, which a small model seldom gives bare.

use reflexion_core::recipe::json;
use reflexion_core::record::{Ending, Reply};
use reflexion_core::text::reasoning::Answer;

/// What a label in front of the rule ends in.
const LABELS: [&str; 8] =
    ["rule", "rules", "rule is", "instruction", "regel", "규칙", "ルール", "指示"];
/// How a line starts that only announces the rule.
const OPENERS: [&str; 11] = [
    "here is",
    "here's",
    "here’s",
    "here are",
    "sure",
    "certainly",
    "okay",
    "of course",
    "hier is",
    "다음은",
    "以下",
];
const INTERJECTIONS: [&str; 7] =
    ["Sure,", "Okay,", "Sure!", "Sure.", "Certainly!", "Okay.", "Of course!"];
/// How a line starts that talks about the cases, or about the rule.
const REMARKS: [&str; 15] = [
    "based on",
    "the model",
    "the expected",
    "the inputs",
    "the mistake",
    "the common",
    "these ",
    "looking ",
    "i ",
    "let me",
    "explanation",
    "analysis",
    "note:",
    "this rule",
    "het model",
];
const COLONS: [char; 2] = [':', '：'];
const QUOTES: [(char, char); 7] =
    [('"', '"'), ('“', '”'), ('\'', '\''), ('‘', '’'), ('「', '」'), ('`', '`'), ('*', '*')];
/// The lines that can follow a rule's own colon.
const CONTINUED: usize = 4;

/// As one line.
pub(super) fn rule_in(reply: &Reply) -> Option<String> {
    let answer = Answer::of(&reply.text).text;
    let text = answer.rsplit("</think>").next()?.split("<think>").next()?;
    let text = as_json(text).unwrap_or_else(|| with_label_on_its_line(text));
    let is_text =
        |line: &&str| line.contains(char::is_alphanumeric) && !line.trim().starts_with("```");
    let mut lines: Vec<_> = text.lines().filter(is_text).map(undressed).collect();
    if reply.ending != Ending::Complete && !text.ends_with('\n') {
        let last = lines.pop()?;
        lines.extend(whole_sentences(&last).map(String::from));
    }

    let starts =
        |line: &str, with: &[&str]| with.iter().any(|it| line.to_lowercase().starts_with(it));
    let announced = lines.iter().rposition(|line| after_label(line) == Some(""));
    let labelled = lines.iter().position(|line| after_label(line).is_some_and(|it| !it.is_empty()));
    let is_plain = |line: &String| !starts(line, &OPENERS) && !starts(line, &REMARKS);
    let from = announced.map_or(0, |at| at + 1);
    let at = labelled
        .or_else(|| Some(from + lines[from..].iter().position(is_plain)?))
        .or_else(|| Some(from + lines[from..].iter().rposition(|line| !starts(line, &OPENERS))?))?;

    let mut rule = after_label(&lines[at]).unwrap_or(&lines[at]).to_owned();
    if rule.ends_with(COLONS) {
        let more = lines[at + 1..].iter().take_while(|line| is_plain(line)).take(CONTINUED);
        rule = format!("{rule} {}", Vec::from_iter(more.map(String::as_str)).join("; "));
    }
    let rule = rule.split(" Explanation:").next()?.trim();
    let counted = rule.strip_suffix(" words)").and_then(|it| it.rsplit_once('('));
    let rule = counted.filter(|(_, count)| count.parse::<u32>().is_ok()).map_or(rule, |it| it.0);
    let rule = Vec::from_iter(unquoted(rule.trim()).split_whitespace()).join(" ");
    (rule.chars().filter(|c| c.is_alphanumeric()).count() > 3 && !rule.ends_with(COLONS))
        .then_some(rule)
}

/// A model that is told of JSON all the time may answer `{"rule": "…"}`.
fn as_json(text: &str) -> Option<String> {
    let object = json::parse(text.get(text.find('{')?..=text.rfind('}')?)?).ok()?;
    let (_, rule) = object.as_object()?.iter().find(|(key, _)| is_label(key))?;
    rule.as_str().or(rule[0].as_str()).map(|rule| format!("{rule}\n"))
}

/// Without Markdown's marks for headings, lists and emphasis. A heading ends in a colon instead.
fn undressed(line: &str) -> String {
    let bare = line.replace("**", "");
    let mut rest = bare.trim().trim_start_matches(['#', '>', ' ']);
    let unnumbered = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[&str] =
        if unnumbered.len() < rest.len() { &[". ", ") "] } else { &["- ", "* ", "• "] };
    rest = marks.iter().find_map(|mark| unnumbered.strip_prefix(mark)).unwrap_or(rest).trim();
    rest = INTERJECTIONS
        .iter()
        .find_map(|it| rest.strip_prefix(it))
        .filter(|it| !it.is_empty())
        .unwrap_or(rest)
        .trim();
    if is_label(rest) && rest.split_whitespace().count() <= 3 {
        format!("{rest}:")
    } else {
        rest.to_owned()
    }
}

fn is_label(text: &str) -> bool {
    let text = text.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ').to_lowercase();
    LABELS.iter().any(|label| text.ends_with(label))
}

/// What follows "Rule:" or "Here is a rule for that:", however many of those there are.
fn after_label(line: &str) -> Option<&str> {
    let (head, rest) = line.split_once(COLONS)?;
    let announces = OPENERS.iter().any(|opener| head.to_lowercase().starts_with(opener));
    (announces || is_label(head)).then(|| {
        let again = rest.split_once(COLONS).filter(|(head, _)| is_label(head) && head.len() < 20);
        again.map_or(rest, |(_, rest)| rest).trim()
    })
}

/// The proposer is asked for a sentence and then a labelled rule, and may write both on one line.
fn with_label_on_its_line(text: &str) -> String {
    let starts = [". Rule:", ". **Rule", ". Regel:", ". 규칙:", "。ルール:", "。ルール："];
    let broken = |start: &str| String::from_iter(['\n'].into_iter().chain(start.chars().skip(1)));
    starts.into_iter().fold(text.to_owned(), |text, start| text.replace(start, &broken(start)))
}

/// Of a line that was cut off.
fn whole_sentences(line: &str) -> Option<&str> {
    let ends =
        line.match_indices(['.', '。', '!']).map(|(at, mark)| line.split_at(at + mark.len()));
    let mut ends = ends.filter(|(whole, rest)| {
        let is_abbreviation =
            ["e.g.", "i.e.", " e.", " i.", "(e.", "(i."].iter().any(|it| whole.ends_with(it));
        !is_abbreviation && (whole.ends_with('。') || rest.is_empty() || rest.starts_with(' '))
    });
    ends.next_back().map(|(whole, _)| whole)
}

/// Quotes around the whole of it, but not those of `"a" means "b"`.
fn unquoted(rule: &str) -> &str {
    let inside = QUOTES.iter().find_map(|&(open, close)| {
        let opened = rule.strip_prefix(open)?;
        let closed = opened.strip_suffix('.').unwrap_or(opened).strip_suffix(close);
        // The end of a reply that was cut off may have taken the closing one with it.
        let inside = closed.or((!opened.contains(close)).then_some(opened))?;
        let before = inside.split_once(close).map(|(before, _)| before);
        let is_whole = before.is_none_or(|it| it.contains(open) || it.ends_with([' ', '(', '{']));
        is_whole.then_some(inside)
    });
    inside.unwrap_or(rule).trim()
}
