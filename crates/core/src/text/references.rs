//! An answer's list of references, and the markers in the rest of it.

use std::collections::BTreeMap;
use std::ops::Range;

use super::strings::trimmed;

const OPENERS: [char; 3] = ['[', '【', '［'];
const CLOSERS: [char; 3] = [']', '】', '］'];
/// Markdown, around a heading or before a reference.
const DRESS: [char; 7] = ['-', '*', '_', '#', '•', ' ', '\t'];
const HEADINGS: &str = "references;reference;sources;source;citations;bibliography;works cited;\
    bronnen;bron;referenties;참고 문헌;참고문헌;참고 자료;출처;参考文献;出典";
/// In characters.
const LONGEST_MARKER: usize = 40;
const HIGHEST: u32 = 999;

/// One entry of an answer's list of references.
pub struct Reference<'a> {
    pub number: u32,
    pub text: &'a str,
    pub span: Range<usize>,
}

/// What an answer cites, and what it lists.
#[derive(Default)]
pub struct Parts<'a> {
    /// Where each number is first cited.
    pub cited: BTreeMap<u32, Range<usize>>,
    pub references: Vec<Reference<'a>>,
}

/// Finds the list of references in `answer`, and the markers in the rest of it.
pub fn split(answer: &str) -> Parts<'_> {
    let (start, mut parts, mut text) = (list_start(answer), Parts::default(), Vec::new());
    text.push(0..start);
    for (at, line) in lines(answer, start) {
        let entries = after_heading(line).unwrap_or(line);
        match numbered(entries).or_else(|| counted(entries)) {
            Some((number, rest)) => {
                let end = at + line.trim_end().len();
                let marker = end - entries.trim_end().len()..end - rest.len();
                parts.references.extend(references(answer, (number, marker), end));
            }
            None => text.push(at..at + line.len()),
        }
    }
    for (span, numbers) in text.into_iter().flat_map(|range| markers(answer, range)) {
        for number in numbers {
            parts.cited.entry(number).or_insert(span.clone());
        }
    }
    parts
}

fn lines(text: &str, from: usize) -> impl Iterator<Item = (usize, &str)> {
    text[from..].split_inclusive('\n').scan(from, |at, line| {
        *at += line.len();
        Some((*at - line.len(), line))
    })
}

/// At the first heading, or the lines of references just above it. With no heading, at the last
/// run of such lines.
fn list_start(answer: &str) -> usize {
    let lines: Vec<_> = lines(answer, 0).collect();
    let run_up_to = |end: usize, is_entry: fn(&str) -> Option<(u32, &str)>| {
        let above = lines[..end].iter().rev();
        let run = above.take_while(|(_, line)| line.trim().is_empty() || is_entry(line).is_some());
        run.last().map(|(at, _)| *at)
    };
    let heading = lines.iter().enumerate().find_map(|(index, (at, line))| {
        let line = line.trim_end();
        let mut sentences = line.split_inclusive(['.', '。', '!', '?', ']']);
        let mut offset = 0;
        let is_headed = |sentence: &str| {
            let rest = after_heading(&line[offset..]);
            let is_alone = |rest: &str| offset == 0 && rest.is_empty();
            rest.is_some_and(|rest| is_alone(rest) || has_title(rest)) || {
                offset += sentence.len();
                false
            }
        };
        sentences.any(is_headed).then(|| match offset {
            0 => run_up_to(index, numbered).unwrap_or(*at),
            _ => at + offset,
        })
    });
    let last_run = |is_entry: fn(&str) -> Option<(u32, &str)>| {
        run_up_to(lines.iter().rposition(|(_, line)| is_entry(line).is_some())? + 1, is_entry)
    };
    // With nothing cited above it, a plain numbered list is only a list.
    let counted_run = || last_run(counted).filter(|at| markers(answer, 0..*at).next().is_some());
    heading.or_else(|| last_run(numbered)).or_else(counted_run).unwrap_or(answer.len())
}

/// "Source: [1]" cites, and "Source: [1] Ambrel" lists.
fn has_title(entry: &str) -> bool {
    numbered(entry).is_some_and(|(_, rest)| rest.starts_with(|c: char| !".,;[".contains(c)))
}

/// What follows "References:", if `line` begins with that or the like.
fn after_heading(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(DRESS);
    HEADINGS.split(';').find_map(|heading| {
        line.get(..heading.len()).filter(|start| start.eq_ignore_ascii_case(heading))?;
        let rest = line[heading.len()..].trim_start_matches(DRESS).trim_end();
        let rest = rest.strip_prefix([':', '：']).or(rest.is_empty().then_some(rest))?;
        Some(rest.trim_start_matches(DRESS))
    })
}

/// `[2] Title` as its number and the rest.
pub fn numbered(line: &str) -> Option<(u32, &str)> {
    let (inside, rest) = bracketed(line.trim().trim_start_matches(DRESS))?;
    Some((number(inside)?, rest.trim_start_matches([':', '：', '-', '–', '—', '*', ' '])))
}

/// `2. Title` as its number and the rest, which may begin with the same number in brackets.
fn counted(line: &str) -> Option<(u32, &str)> {
    let line = line.trim().trim_start_matches(DRESS);
    let (digits, rest) = line.split_at(line.find(|c: char| !c.is_ascii_digit())?);
    let rest = rest.strip_prefix(['.', ')'])?.strip_prefix(' ')?;
    numbered(rest).or(Some((number(digits)?, rest)))
}

/// The references from the `first` marker to the `end` of its line, which may hold several.
fn references(answer: &str, first: (u32, Range<usize>), end: usize) -> Vec<Reference<'_>> {
    let range = first.1.end..end;
    let (first, mut starts) = (first.0, vec![first]);
    for (span, numbers) in markers(answer, range.clone()) {
        if numbers == [first + starts.len() as u32] && span.end < range.end {
            starts.push((numbers[0], span));
        }
    }
    let ends = starts.iter().skip(1).map(|(_, span)| span.start).chain([range.end]);
    let reference = |((number, marker), end): (&(u32, Range<usize>), usize)| {
        let text = answer[marker.end..end].trim().trim_end_matches([',', ';']);
        Reference { number: *number, text, span: trimmed(answer, marker.start..end) }
    };
    starts.iter().zip(ends).map(reference).collect()
}

/// Each `[1]`, `[1, 2]` or `[1-3]` in `range`, with its numbers.
fn markers(answer: &str, range: Range<usize>) -> impl Iterator<Item = (Range<usize>, Vec<u32>)> {
    let text = &answer[range.clone()];
    text.match_indices(OPENERS).filter_map(move |(open, _)| {
        let (inside, rest) = bracketed(&text[open..])?;
        let run = |part: &str| {
            let (from, to) = part.split_once(['-', '–']).unwrap_or((part, part));
            Some(number(from)?..=number(to)?)
        };
        let runs: Vec<_> = inside.split([',', ';', '、']).map(run).collect::<Option<_>>()?;
        Some((range.start + open..range.end - rest.len(), runs.into_iter().flatten().collect()))
    })
}

/// What stands in the brackets that open `text`, and what follows them.
fn bracketed(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix(OPENERS)?;
    let mut opening = text.char_indices().take(LONGEST_MARKER);
    let (at, closer) = opening.find(|(_, c)| CLOSERS.contains(c))?;
    Some((&text[..at], &text[at + closer.len_utf8()..]))
}

/// `1`, also as `^1`, `Source 1` or `1†source`.
fn number(text: &str) -> Option<u32> {
    let text = text.split('†').next()?.trim().to_ascii_lowercase();
    let digits = ["^", "source", "ref.", "ref"].iter().find_map(|word| text.strip_prefix(word));
    digits.unwrap_or(&text).trim().parse().ok().filter(|number| *number <= HIGHEST)
}

/// An answer with its references, as checks and people see it.
pub fn with_references(answer: &str, references: &[String]) -> String {
    let lines = references.iter().enumerate().map(|(at, title)| match numbered(title) {
        Some(_) => format!("\n{}", title.trim()),
        None => {
            let (number, title) = (at + 1, title.trim());
            let bare =
                [". ", ") "].iter().find_map(|mark| title.strip_prefix(&format!("{number}{mark}")));
            format!("\n[{number}] {}", bare.unwrap_or(title))
        }
    });
    let list: String = lines.collect();
    if list.is_empty() { answer.to_owned() } else { format!("{answer}\n\nReferences:{list}") }
}
