//! What the page and the importer say to each other. The page links these and not the parsers.

pub mod names;
pub mod placing;
pub mod sight;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::named;
use crate::text::Message;

/// Every encoding that can be detected or chosen, the likeliest first.
pub const ENCODINGS: &[&str] = &[
    "UTF-8",
    "UTF-16LE",
    "UTF-16BE",
    "windows-1252",
    "CP949",
    "Shift_JIS",
    "EUC-JP",
    "GBK",
    "Big5",
    "windows-1250",
    "windows-1251",
    "windows-1253",
    "windows-1254",
    "windows-1255",
    "windows-1256",
    "windows-1257",
    "windows-1258",
    "windows-874",
    "ISO-8859-2",
    "ISO-8859-4",
    "ISO-8859-5",
    "ISO-8859-6",
    "ISO-8859-7",
    "ISO-8859-8",
    "ISO-8859-13",
    "KOI8-U",
    "IBM866",
    "macintosh",
];

/// Every delimiter that can be detected. Of two that fit equally well, the earlier wins.
pub const DELIMITERS: &[char] = &['\t', ';', ',', '|'];

/// Whatever is unset is detected.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Choices {
    /// The recipe's variables. Headers are matched to them ignoring case, spaces, `-` and `_`.
    pub wanted: Vec<String>,
    /// Those of them that a case may lack.
    pub optional: Vec<String>,
    /// One of [`ENCODINGS`].
    pub encoding: Option<String>,
    /// The reader's, in lower case, as a hint for the encoding.
    pub country: Option<String>,
    pub delimiter: Option<char>,
    pub sheet: Option<String>,
    /// From 1; 0 means that the file has no header.
    pub header_line: Option<usize>,
    /// One for each of [`Reading::columns`].
    pub columns: Option<Vec<Use>>,
    /// Those of [`Reading::doubts`] that the person has settled the other way.
    pub overruled: Vec<Doubt>,
    /// The shared checks of the task that the cases are for. With a task, a column of answers is
    /// proposed as one, and a row that lacks what the task needs cannot run.
    pub task: Option<Vec<Value>>,
    /// The tag of that task's language, in which its numbers are written.
    pub language: String,
    /// All that the task tells the model, in which it may name the fields of its answer.
    pub wording: String,
}

impl Choices {
    /// The task's variables that no case can do without.
    pub fn needed(&self) -> impl Iterator<Item = &String> {
        self.wanted.iter().filter(|name| !self.optional.contains(name))
    }

    /// Whether the columns are those of the task's variables, or of what its paths lead into.
    pub fn is_met_by(&self, uses: &[Use]) -> bool {
        let is_given = |name: &String| {
            let gives = |own: &String| {
                name.strip_prefix(own).is_some_and(|it| it.is_empty() || it.starts_with('.'))
            };
            uses.iter().any(|used_as| matches!(used_as, Use::Variable(own) if gives(own)))
        };
        self.wanted.iter().any(is_given) && self.needed().all(is_given)
    }
}

named! {
    /// Something that a file leaves open, named for the way that is not taken unless it is chosen.
    pub enum Doubt {
        Extras = "keep-extras",
        HiddenRows = "keep-hidden",
        Swapped = "swap",
        DecimalComma = "decimal-comma",
        Settings = "drop-settings",
        Unusable = "drop-unusable",
    }
}

/// What a column's cells become.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Use {
    Variable(String),
    /// The value of a check of this type.
    Expected {
        check_type: String,
        hidden: bool,
    },
    /// The label of the field at this path. Such columns together are one hidden `json-fields` check.
    Field(String),
    /// Whole checks: promptfoo's `type: value`, a list in JSON, or a published format's own tests.
    /// `hidden` hides all that ask for more than a format, unless their case says which to hide.
    Checks {
        hidden: bool,
    },
    Skip,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// Empty if the column has none.
    pub header: String,
    pub used_as: Use,
    /// The path that it has, or would have, as a [`Use::Field`].
    pub field: String,
    /// It is no field yet, and is likely to be meant as one.
    pub is_label: bool,
}

/// A file as it was understood. A setting that does not apply to its format is `None`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub format: Message,
    pub encoding: Option<String>,
    pub delimiter: Option<char>,
    pub header_line: Option<usize>,
    pub sheets: Vec<String>,
    pub sheet: Option<String>,
    pub columns: Vec<Column>,
    /// The first rows, with one shortened cell for each column.
    pub preview: Vec<Vec<String>>,
    /// Whatever was guessed or left out.
    pub notes: Vec<Message>,
    pub doubts: Vec<Doubt>,
    /// A prompt for a new task: a published format's, or the column that looks like the question.
    pub prompt: Option<String>,
    /// Each `{vars, checks}`, as in a recipe. An error here may go away with other choices.
    pub cases: Result<Vec<Value>, Message>,
}
