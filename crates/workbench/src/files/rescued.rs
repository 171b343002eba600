//! The file of all saved work, which `public/rescue/` writes when the page has broken down.

use serde_json::Value;

use super::stored::Draft;
use reflexion_core::recipe::json;
use reflexion_core::record::{Note, Record};
use reflexion_core::text::Message;

const FORMAT: &str = r#""format":"reflexion-library""#;
/// The newest format that this build reads.
const VERSION: u64 = 1;

/// One line of the file.
pub enum Piece<'a> {
    Draft(Draft),
    Run(Box<Record>),
    Note(Note),
    /// The forms of Compare: their document and their cases.
    Setup(Value, Vec<Value>),
    /// The text of its own file.
    Experiment(&'a str),
    /// The same.
    HandIn(&'a str),
    /// The same.
    Improve(&'a str),
    /// The names of the goals that were reached in Learn.
    Learn(Vec<String>),
}

/// Whether a file that starts with `opening` says that it is one.
pub fn is_claimed_by(opening: &str) -> bool {
    opening.replace([' ', '\t', '\r', '\n'], "").contains(FORMAT)
}

/// Each piece with its line, from 1. One that is damaged holds back no other.
pub fn read(
    text: &str,
) -> Result<impl Iterator<Item = (usize, Result<Piece<'_>, Message>)>, Message> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    // A file that came through a chat has a code fence around it.
    let is_filled = |(_, line): &(usize, &str)| !line.trim().is_empty() && !line.starts_with("```");
    let mut lines = (1..).zip(lines).filter(is_filled);
    let header = lines.next().and_then(|(_, line)| json::parse(line).ok());
    let header = header.filter(Value::is_object).ok_or_else(|| Message::new("rescue.reshaped"))?;
    if header["version"].as_u64() > Some(VERSION) {
        return Err(Message::new("rescue.newer"));
    }
    Ok(lines.map(|(at, line)| (at, piece(line))))
}

/// A line is `{"KIND":CONTENT}`. An experiment is far too large to be parsed just to find that out.
fn piece(line: &str) -> Result<Piece<'_>, Message> {
    let inside = line.trim().strip_prefix("{\"").and_then(|rest| rest.strip_suffix('}'));
    let (kind, text) = inside.and_then(|inside| inside.split_once("\":")).unwrap_or_default();
    Ok(match kind {
        "draft" => Piece::Draft(Draft::read(text)?),
        "run" => Piece::Run(Box::new(Record::read(text)?)),
        "note" => Piece::Note(json::parse_stored(text)?),
        "setup" => {
            let mut forms: Value = json::parse_stored(text)?;
            let mut take = |key| forms.get_mut(key).map(Value::take);
            match (take("document"), take("cases")) {
                (Some(document), Some(Value::Array(cases))) => Piece::Setup(document, cases),
                _ => return Err(Message::new("import.unreadable")),
            }
        }
        "experiment" => Piece::Experiment(text),
        "improve" => Piece::Improve(text),
        "learn" => Piece::Learn(json::parse_stored(text)?),
        "hand-in" => Piece::HandIn(text),
        _ => return Err(json::parse(line).err().unwrap_or(Message::new("import.unreadable"))),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const OPENING: &str = r#"{"format":"reflexion-library","version":"#;

    #[test]
    fn a_file_that_was_saved_again_is_still_known() {
        let header = r#"{"version": 1, "format": "reflexion-library"}"#;
        let note = r#"{"note": {"id":"a","text":"b","task":""}}"#;
        for text in [format!("{header}\r{note}\r"), format!("```json\n{header}\n{note}\n```")] {
            assert!(is_claimed_by(&text));
            assert!(matches!(Vec::from_iter(read(&text).unwrap())[..], [(_, Ok(Piece::Note(_)))]));
        }
        let list = format!("[\n{header},\n{note}\n]");
        assert!(is_claimed_by(&list));
        assert_eq!(read(&list).err(), Some(Message::new("rescue.reshaped")));
    }

    #[test]
    fn a_damaged_line_holds_back_no_other() {
        let note = r#"{"note":{"id":"a","text":"b","task":""}}"#;
        let text = format!("{OPENING}1}}\r\n{}\n\n{{\"x\":1}}\n{note}\r\n", &note[..20]);
        let lines: Vec<_> = read(&text).unwrap().map(|(at, piece)| (at, piece.is_ok())).collect();
        assert_eq!(lines, [(2, false), (4, false), (5, true)]);
    }

    #[test]
    fn progress_in_learn_is_a_list_of_names() {
        let goals = piece(r#"{"learn":["loop.watch"]}"#);
        assert!(matches!(goals, Ok(Piece::Learn(names)) if names == ["loop.watch"]));
        assert!(piece(r#"{"learn":{"loop.watch":1}}"#).is_err());
    }

    #[test]
    fn a_newer_file_is_refused() {
        assert_eq!(read(&format!("{OPENING}2}}")).err(), Some(Message::new("rescue.newer")));
    }
}
