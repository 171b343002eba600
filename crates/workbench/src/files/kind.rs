//! Telling what a file that someone brings is.

use reflexion_core::brought::Shape;
use reflexion_core::recipe::json;
use reflexion_core::record::{self, Record};
use reflexion_core::{experiment, improve};
use serde_json::Value;

use super::rescued;
use crate::share::HandIn;

const TABLES: &str = ".csv .tsv .xlsx .xlsm .xls .ods .parquet .jsonl .ndjson .gz";
const RECIPES_AND_RUNS: &str = ".yaml .yml .run.json";

/// Which reader a file is for. It may still turn out to be damaged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// All saved work.
    Rescued,
    HandIn,
    Experiment,
    Improve,
    Run,
    /// A HotpotQA log of the paper's authors.
    Log,
    Recipe,
    /// A promptfoo config, or a request.
    Brought(Shape),
    Cases,
    /// Prose, or one column of cases.
    Text,
    Unknown,
}

impl Kind {
    /// Enough of a file to name its format.
    pub const OPENING_BYTES: i32 = 400;

    /// By a file's name and its first bytes, read as UTF-8. `None` if it takes [`Self::by_text`].
    pub fn by_opening(name: &str, opening: &str) -> Option<Self> {
        // What is left of UTF-16 without them is enough to find a format's name in.
        let opening = opening.replace('\0', "");
        let is_hand_in = opening.contains(&format!("\"{}\"", HandIn::FORMAT));
        let is_log = ["BEGIN TRIAL ", "Trial summary: "].iter().all(|mark| opening.contains(mark));
        Some(match () {
            _ if rescued::is_claimed_by(&opening) => Self::Rescued,
            _ if is_hand_in || name.ends_with(HandIn::ENDING) => Self::HandIn,
            _ if improve::is_claimed_by(&opening) => Self::Improve,
            _ if experiment::is_claimed_by(&opening) => Self::Experiment,
            _ if is_log => Self::Log,
            _ if ends_in(name, TABLES) => Self::Cases,
            _ if ends_in(name, ".md .markdown .j2 .jinja .prompt") => Self::Text,
            _ => return None,
        })
    }

    /// By all of its `text`, which is empty if the file has none.
    pub fn by_text(name: &str, text: &str) -> Self {
        let parsed = json::parse_stored::<Value>(text);
        // A run that is cut short is no longer JSON, but it is still a damaged run and not a recipe.
        let is_cut_run =
            parsed.is_err() && text.trim_start().starts_with('{') && text.contains(record::FORMAT);
        let document = parsed.unwrap_or_default();
        let has = |key| document.get(key).is_some();
        let has_key = |key| text.lines().any(|line| line.starts_with(key));
        let has_tabs =
            || text.lines().take(2).filter(|line| line.trim().contains('\t')).count() == 2;
        if Record::is_claimed_by(&document) || is_cut_run && !ends_in(name, ".txt") {
            return Self::Run;
        }
        if document["format"] == improve::FORMAT {
            return Self::Improve;
        }
        match Shape::of(name, text) {
            Some(shape @ (Shape::Config | Shape::Curl | Shape::Request | Shape::OtherCall)) => {
                Self::Brought(shape)
            }
            _ if ends_in(name, RECIPES_AND_RUNS) => Self::Recipe,
            _ if experiment::is_claimed_by(&document["format"].to_string()) => Self::Experiment,
            _ if has("checks") && !has("vars") => Self::Recipe,
            _ if document["prompt"].is_string() && !has("entry_point") => Self::Recipe,
            _ if document.is_array() || document.is_object() && !has("version") => Self::Cases,
            _ if has_key("prompt:")
                && ["version:", "checks:", "cases:"].into_iter().any(has_key) =>
            {
                Self::Recipe
            }
            // That is how Excel saves a sheet as text.
            _ if ends_in(name, ".txt") && has_tabs() => Self::Cases,
            _ if ends_in(name, ".txt") => Self::Text,
            _ => Self::Unknown,
        }
    }
}

fn ends_in(name: &str, endings: &str) -> bool {
    let name = name.to_ascii_lowercase();
    endings.split(' ').any(|ending| name.ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kind(name: &str, text: &str) -> Kind {
        let opening: String = text.chars().take(Kind::OPENING_BYTES as usize).collect();
        Kind::by_opening(name, &opening).unwrap_or_else(|| Kind::by_text(name, text))
    }

    fn of_format(format: &str) -> String {
        format!(r#"{{"format":"{format}","version":1}}"#)
    }

    #[test]
    fn our_own_formats_are_known_under_another_name() {
        let late = |format| format!("{}{}", " ".repeat(500), of_format(format));
        let as_utf16 = |text: String| text.chars().flat_map(|c| [c, '\0']).collect();
        for (name, text, expected) in [
            ("work.csv", of_format("reflexion-library"), Kind::Rescued),
            ("ada.txt", of_format(HandIn::FORMAT), Kind::HandIn),
            ("ada.txt", as_utf16(of_format(HandIn::FORMAT)), Kind::HandIn),
            (&format!("ada.{}", HandIn::ENDING), "damaged".into(), Kind::HandIn),
            ("a.yaml", of_format("reflexion-experiment"), Kind::Experiment),
            ("a.json", late("reflexion-experiment"), Kind::Experiment),
            ("a.yaml", of_format("reflexion-improve"), Kind::Improve),
            ("a.json", late("reflexion-improve"), Kind::Improve),
            ("a.yaml", of_format(record::FORMAT), Kind::Run),
            ("a.txt", late(record::FORMAT), Kind::Run),
            ("a.json", of_format(record::FORMAT).replace('}', ""), Kind::Run),
        ] {
            assert_eq!(kind(name, &text), expected, "{name}: {text}");
        }
    }

    #[test]
    fn other_files_go_by_their_name_and_then_by_their_shape() {
        for (name, text, expected) in [
            ("A.CSV", "prompt: hi\nversion: 1\n", Kind::Cases),
            ("a.md", "prompt: hi\nversion: 1\n", Kind::Text),
            ("a.yml", "- a\n- b\n", Kind::Recipe),
            ("a.yaml", "", Kind::Recipe),
            ("a.json", r#"{"prompt":"hi"}"#, Kind::Recipe),
            ("a.json", r#"{"checks":[]}"#, Kind::Recipe),
            ("a.json", r#"{"vars":{},"checks":[]}"#, Kind::Cases),
            ("a.json", r#"{"prompt":"def f():","entry_point":"f"}"#, Kind::Cases),
            ("a.json", r#"[{"question":"why"}]"#, Kind::Cases),
            ("a.json", r#"{"version":2}"#, Kind::Unknown),
            ("a.txt", "prompt: hi\nchecks: []\n", Kind::Recipe),
            ("a.txt", "prompt: is only a word here\n", Kind::Text),
            ("a.txt", "question\tanswer\nwhy\tso\n", Kind::Cases),
            ("a.png", "", Kind::Unknown),
            ("a.yaml", "prompts: [hi]\ntests: []\n", Kind::Brought(Shape::Config)),
            ("a.json", r#"{"messages":[{"role":"user"}]}"#, Kind::Brought(Shape::Request)),
            ("a.sh", "#!/bin/sh\ncurl -d @a.json\n", Kind::Brought(Shape::Curl)),
        ] {
            assert_eq!(kind(name, text), expected, "{name}: {text}");
        }
    }

    #[test]
    fn a_log_of_the_papers_authors_is_known_by_its_opening() {
        let log = include_str!("../../../../tests/fixtures/paper/react-base.txt");
        let utf16: String = log.chars().flat_map(|c| [c, '\0']).collect();
        for (name, text) in [("a.txt", log), ("a.log", &log.replace('\n', "\r\n")), ("a", &utf16)] {
            assert_eq!(kind(name, text), Kind::Log, "{name}");
        }
        assert_eq!(kind("a.txt", "BEGIN TRIAL 1 at noon."), Kind::Text);
    }

    #[test]
    fn a_table_is_not_read_to_find_out_what_it_is() {
        assert_eq!(Kind::by_opening("a.xlsx", "PK"), Some(Kind::Cases));
        assert_eq!(Kind::by_opening("a.json", "[{"), None);
    }
}
