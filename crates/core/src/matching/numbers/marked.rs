//! Which of an answer's numbers is its result: the one that it marks, or else the last.

use std::ops::Range;

use super::context::Number;
use super::joins::gap;
use crate::matching::plain::{BOX, Plain};
use crate::text::labels;

/// Labels that are also ordinary words, and so only count right before a number.
const ANSWER: [&str; 9] =
    ["answer", "antwoord", "정답", "답", "답변", "答え", "答", "回答", "正解"];
/// What follows a label in a sentence.
const VERBS: [&str; 6] = ["is", "은", "는", "は、", "は", "luidt"];
const ROUGHLY: [&str; 7] =
    ["about", "approximately", "exactly", "ongeveer", "약", "約", "therefore"];
/// With these a model takes back what it has just called the answer.
const SECOND_THOUGHTS: [&str; 11] = [
    "but ",
    "however",
    "wait",
    "actually",
    "instead",
    "correct",
    "maar ",
    "echter",
    "하지만",
    "しかし",
    "ではなく",
];
const LISTING: [&str; 7] = [",", ";", "and", ", and", "en", "、", "と"];
/// Characters between a label and a number that follows it directly.
const MAX_LEAD: usize = 32;

/// No number if there is none, and several if a list is marked. The flag says that it is marked.
pub fn result<'a>(text: &Plain, numbers: &'a [Number]) -> (&'a [Number], bool) {
    let places = || (0..text.chars.len()).rev();
    if let Some(place) = places().find_map(|at| final_place(text, at)) {
        let inside = within(numbers, place.clone());
        return match inside.first() {
            Some(first) if is_direct(text, place.start..first.span.start) => {
                (opening(text, inside), true)
            }
            _ => (last(text, inside).0, true),
        };
    }
    match places().find_map(|at| stated(text, numbers, at)) {
        Some((stated, end)) if !is_taken_back(text, numbers, end) => (stated, true),
        _ => last(text, numbers),
    }
}

/// What the mark at `at` holds, if it is one that nothing but a final answer gets.
fn final_place(text: &Plain, at: usize) -> Option<Range<usize>> {
    if text.at(at) == BOX {
        let close = text.closer(at).unwrap_or(text.chars.len());
        // An empty box only repeats the instruction.
        return (text.after_spaces(at + 1) < close).then_some(at + 1..close);
    }
    if let Some(start) = text.after(at, "<answer>") {
        let end = (start..text.chars.len()).find(|at| text.after(*at, "</answer>").is_some());
        return Some(start..end.unwrap_or(text.chars.len()));
    }
    if let Some(start) = text.after(at, "answer\":").map(|end| text.after_spaces(end)) {
        // The value of a key in JSON. A sentence there is read like any other.
        let end = match text.at(start) {
            '{' => return None,
            '"' if text.at(start + 1).is_alphabetic() => return None,
            '"' => (start + 1..start + MAX_LEAD).find(|at| text.at(*at) == '"')?,
            '[' => text.run(start, |c| c != ']'),
            _ => text.run(start, |c| !",}\n".contains(c)),
        };
        return Some(start..end);
    }
    if let Some(start) = text.after(at, "#### ").or_else(|| text.after(at, "####")) {
        // Not a heading, such as "#### Step 2" or "#### 2. Add them".
        let digits = text.run(start, |c| c.is_ascii_digit());
        let is_heading = text.at(start).is_alphabetic()
            || ".):".contains(text.at(digits)) && text.at(digits + 1) == ' ';
        let is_mark = text.before(at) != '#' && text.at(start) != '#' && !is_heading;
        let digit = (start..start + 4).find(|at| text.at(*at).is_numeric());
        return digit.filter(|_| is_mark).map(|_| start..text.line_end(start));
    }
    let label = labels::FINAL_ANSWER[0].spellings().find_map(|word| text.after(at, word))?;
    let start = after_label(text, at..label)?.0;
    // Its paragraph, unless that only leads up to the number.
    let digit = text.run(start, |c| !c.is_numeric());
    let end = (start..text.chars.len()).find(|at| text.after(*at, "\n\n").is_some());
    let end = end.filter(|end| digit < *end);
    (start < text.chars.len()).then(|| start..end.unwrap_or(text.chars.len()))
}

/// Where the answer starts after a label, and whether a verb brings it in.
fn after_label(text: &Plain, label: Range<usize>) -> Option<(usize, bool)> {
    let at = text.after_spaces(label.end + usize::from(text.at(label.end) == '"'));
    let verb = VERBS.iter().find_map(|verb| text.after(at, verb));
    let verb = verb.filter(|end| !text.at(*end).is_ascii_alphabetic());
    let at = text.after_spaces(verb.unwrap_or(at));
    let is_heading = "\r\n".contains(text.at(at))
        && !text.before(text.before_spaces(label.start)).is_alphabetic();
    let is_label = verb.is_some() || is_heading || ":=".contains(text.at(at));
    is_label.then(|| (text.run(at, |c| c.is_whitespace() || ":=".contains(c)), verb.is_some()))
}

/// The number in "The answer is 42" or "Answer: 42", and where it ends.
fn stated<'a>(text: &Plain, numbers: &'a [Number], at: usize) -> Option<(&'a [Number], usize)> {
    let (start, has_verb) =
        ANSWER.iter().find_map(|word| after_label(text, at..text.after(at, word)?))?;
    let later = within(numbers, start..text.chars.len());
    later.first().filter(|first| is_direct(text, start..first.span.start))?;
    let stated = opening(text, later);
    let end = stated.last()?.span.end;
    // "Answer:" may also open the working: "Answer: 16 eggs are laid, so…".
    let rest = text.chars[end..].iter().take(4 * MAX_LEAD).take_while(|c| **c != '\n');
    let rest: String = rest.collect();
    let is_last_line = later.last()?.span.start < end + rest.chars().count();
    let is_brief = rest.split_whitespace().count() <= 2 && !rest.starts_with(". ");
    let is_result = has_verb || !rest.contains('=') && (is_brief || is_last_line);
    is_result.then_some((stated, end))
}

fn is_taken_back(text: &Plain, numbers: &[Number], end: usize) -> bool {
    let last = numbers.last().map_or(0, |last| last.span.start);
    (end..last).any(|at| SECOND_THOUGHTS.iter().any(|word| text.after(at, word).is_some()))
}

/// Whether nothing but dress, a word such as "about", or `x =` comes before the number.
fn is_direct(text: &Plain, lead: Range<usize>) -> bool {
    lead.is_empty()
        || lead.len() <= MAX_LEAD && {
            let lead = text.string(lead).to_lowercase();
            let word = lead.trim_matches(|c: char| !c.is_alphanumeric());
            word.is_empty() || ROUGHLY.contains(&word) || word.len() == 1 && lead.contains('=')
        }
}

/// The first number; but the result of `9 × 2 = 18`, and all of `3, 4`.
fn opening<'a>(text: &Plain, numbers: &'a [Number]) -> &'a [Number] {
    let gaps = |from: usize| {
        numbers[from..].windows(2).map(|pair| gap(text, pair[0].span.end..pair[1].span.start))
    };
    let is_equals = |gap: &Option<String>| {
        gap.as_ref().is_some_and(|gap| gap.ends_with('=') && !gap.contains([',', '.', ';']))
    };
    let first = gaps(0).take_while(is_equals).count();
    let listed =
        gaps(first).take_while(|gap| gap.as_deref().is_some_and(|it| LISTING.contains(&it)));
    &numbers[first..=first + listed.count()]
}

/// The number that the last one is a remark on: "15 (5 + 10)", "84 eggs (after 7 days)".
fn remarked<'a>(text: &Plain, numbers: &'a [Number]) -> Option<&'a [Number]> {
    let last = numbers.last()?;
    let open = text.chars[..last.span.start].iter().rposition(|c| "()=\n".contains(*c))?;
    let is_remark = text.at(open) == '('
        && text.before(open) == ' '
        && (text.at(open + 1).is_alphabetic() || last.amount().is_none());
    let earlier = within(numbers, 0..open);
    let number = earlier.last().filter(|it| is_remark && it.amount().is_some())?;
    let unit = gap(text, number.span.end..open)?;
    let is_unit = unit.chars().all(|c| c.is_alphanumeric() || "/^".contains(c));
    is_unit.then(|| &earlier[earlier.len() - 1..])
}

/// The last number that is no citation or remark, unless one other on its line is in bold.
fn last<'a>(text: &Plain, numbers: &'a [Number]) -> (&'a [Number], bool) {
    let is_citation =
        |it: &Number| text.before(it.span.start) == '[' && text.at(it.span.end) == ']';
    let Some(last) =
        (numbers.iter().rposition(|it| !is_citation(it))).or(numbers.len().checked_sub(1))
    else {
        return (numbers, false);
    };
    let end = numbers[last].span.end;
    let line = text.chars[..end].iter().rposition(|c| *c == '\n').unwrap_or(0);
    let mut bold =
        text.bold.iter().filter(|bold| bold.start >= line && bold.start < end).filter_map(|bold| {
            let is_label = text.before(bold.end) == ':' || text.at(bold.end) == ':';
            Some(within(numbers, bold.clone())).filter(|inside| !is_label && !inside.is_empty())
        });
    match (bold.next(), bold.next()) {
        (Some(inside @ [one]), None)
            if one.span.end < end && !text.chars[one.span.end..end].contains(&'=') =>
        {
            (inside, true)
        }
        _ => match remarked(text, &numbers[..=last]) {
            Some(number) => (number, true),
            None => (&numbers[last..=last], false),
        },
    }
}

/// The numbers that reach into `place`.
fn within(numbers: &[Number], place: Range<usize>) -> &[Number] {
    let later = &numbers[numbers.partition_point(|it| it.span.end <= place.start)..];
    &later[..later.partition_point(|it| it.span.start < place.end)]
}
