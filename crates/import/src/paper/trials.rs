//! The frame of a log: its trials, each with a summary and three sections of entries.

use std::collections::BTreeSet;

use reflexion_core::paper::MAX_TRIALS;
use reflexion_core::text::Message;

use super::entry::{self, LAST_LINE, Listed};
use super::{Line, too_large, unexpected};

const TRIAL: &str = "BEGIN TRIAL ";
const SUMMARY: &str = "Trial summary:";
/// As a summary names them. A log of chain of thought has the first two.
const SECTIONS: [&str; 3] = ["Correct", "Incorrect", "Halted"];

/// The entries of each trial, one for a question.
pub(super) fn read(lines: &[Line]) -> Result<Vec<Vec<Listed>>, Message> {
    let mut reader = Reader { rest: lines, end: lines.len() };
    let mut trials = vec![reader.trial(1)?];
    while let Some(&(line, _)) = reader.rest.iter().find(|(_, text)| !text.is_empty()) {
        if trials.len() == MAX_TRIALS {
            return Err(too_large(line));
        }
        trials.push(reader.trial(trials.len() + 1)?);
    }
    Ok(trials)
}

struct Reader<'a> {
    rest: &'a [Line<'a>],
    /// The number of the file's last line.
    end: usize,
}

impl<'a> Reader<'a> {
    fn trial(&mut self, number: usize) -> Result<Vec<Listed>, Message> {
        let title = format!("{TRIAL}{number}");
        self.expect(&title, |text| (text == title).then_some(()))?;
        let (summary, counts) = self.expect("Trial summary: Correct: …, Incorrect: …", counts)?;

        let (mut entries, mut seen) = (Vec::new(), BTreeSet::new());
        for (section, stated) in SECTIONS.into_iter().zip(counts) {
            let heading = format!("BEGIN {} AGENTS", section.to_uppercase());
            self.expect(&heading, |text| (undecorated(text) == heading).then_some(()))?;
            let before = entries.len();
            while let Some(lines) = self.entry()? {
                let listed = entry::read(lines)?;
                if listed.entry.correct != (section == SECTIONS[0]) {
                    let misfiled = Message::new("paper.misfiled").with("line", listed.line);
                    return Err(misfiled.with("heading", heading));
                }
                // A wrong answer at the last step allowed is listed both as incorrect and as halted.
                if seen.insert(listed.question.clone()) {
                    entries.push(listed);
                }
            }
            // The authors' summaries count some halted trials out, so only too few of those are wrong.
            let found = entries.len() - before;
            if found < stated || found > stated && section != SECTIONS[2] {
                let message = Message::new("paper.miscounted").with("line", summary);
                return Err(message
                    .with("name", section)
                    .with("stated", stated)
                    .with("found", found));
            }
        }
        if entries.is_empty() {
            return Err(Message::new("paper.no-entries").with("line", summary));
        }
        Ok(entries)
    }

    /// Takes the next line that says something, which `read` must make sense of. Gives its number too.
    fn expect<T>(
        &mut self,
        wanted: &str,
        read: impl Fn(&str) -> Option<T>,
    ) -> Result<(usize, T), Message> {
        let at = self.rest.iter().position(|(_, text)| !is_filler(text));
        let at = at.ok_or_else(|| self.cut_short(wanted))?;
        let line = self.rest[at];
        self.rest = &self.rest[at + 1..];
        Ok((line.0, read(line.1.trim()).ok_or_else(|| unexpected(line, wanted))?))
    }

    /// The lines of the section's next entry, if it has another.
    fn entry(&mut self) -> Result<Option<&'a [Line<'a>]>, Message> {
        let start = self.rest.iter().position(|(_, text)| !text.is_empty());
        let rest = &self.rest[start.unwrap_or(self.rest.len())..];
        if rest.first().is_none_or(|(_, text)| is_filler(text) || is_heading(text)) {
            return Ok(None);
        }
        let end = rest.iter().position(|(_, text)| text.starts_with(LAST_LINE) || is_heading(text));
        let end = end.ok_or_else(|| self.cut_short(LAST_LINE))?;
        if is_heading(rest[end].1) {
            return Err(unexpected(rest[end], LAST_LINE));
        }
        self.rest = &rest[end + 1..];
        Ok(Some(&rest[..=end]))
    }

    fn cut_short(&self, wanted: &str) -> Message {
        Message::new("paper.cut-short").with("line", self.end).with("wanted", wanted)
    }
}

/// The figures of `Trial summary: Correct: 3, Incorrect: 2, Halted: 1`.
fn counts(summary: &str) -> Option<Vec<usize>> {
    let parts: Vec<_> = summary.strip_prefix(SUMMARY)?.split(',').collect();
    let count = |(part, section): (&&str, &str)| {
        part.trim().strip_prefix(section)?.strip_prefix(':')?.trim().parse().ok()
    };
    (2..=SECTIONS.len()).contains(&parts.len()).then_some(())?;
    parts.iter().zip(SECTIONS).map(count).collect()
}

/// Empty, or a row of `#`.
fn is_filler(text: &str) -> bool {
    text.trim().bytes().all(|byte| byte == b'#')
}

fn is_heading(text: &str) -> bool {
    text.starts_with(TRIAL) || text.starts_with("---") && undecorated(text).starts_with("BEGIN ")
}

fn undecorated(heading: &str) -> &str {
    heading.trim_matches(['-', ' '])
}
