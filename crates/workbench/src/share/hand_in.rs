//! What an attendee hands in: a name and one run of an exercise.

use serde::Serialize;
use serde_json::Value;

use reflexion_core::recipe::json;
use reflexion_core::record::Record;
use reflexion_core::text::Message;

/// The newest hand-in format that this build reads.
const VERSION: u32 = 1;
/// In characters.
pub(crate) const MAX_NAME: usize = 80;

/// It states no result: whoever reads it works that out from the run.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct HandIn {
    format: &'static str,
    version: u32,
    pub name: String,
    /// A random id of the attendee's browser, which tells namesakes apart. An embed has none.
    pub sender: String,
    /// ISO 8601, in UTC.
    pub handed: String,
    pub run: Record,
}

impl HandIn {
    pub const FORMAT: &str = "reflexion-hand-in";
    pub const ENDING: &str = "hand-in.json";

    pub fn new(name: &str, sender: String, handed: String, run: Record) -> Result<Self, Message> {
        let words = name.split(|c: char| c.is_whitespace() || c.is_control());
        let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        if name.is_empty() {
            Err(Message::new("hand-in.no-name"))
        } else if name.chars().count() > MAX_NAME {
            Err(Message::new("hand-in.long-name").with("limit", MAX_NAME))
        } else if run.header.recipe.handout().is_none() {
            Err(Message::new("hand-in.no-exercise"))
        } else {
            Ok(Self { format: Self::FORMAT, version: VERSION, name, sender, handed, run })
        }
    }

    /// Reads a hand-in of any format version up to this build's, or says what is wrong with it.
    pub fn read(text: &str) -> Result<Self, Message> {
        let damaged = |cause| Message::new("hand-in.damaged").with_message("cause", cause);
        let lacks = |key| damaged(Message::new("hand-in.lacks").with("key", key));
        let document: Value = match json::parse_stored(text) {
            Err(cause) if text.contains(Self::FORMAT) => return Err(damaged(cause)),
            parsed => parsed.unwrap_or_default(),
        };
        if Record::is_claimed_by(&document) {
            return Err(Message::new("hand-in.only-a-run"));
        } else if document["format"] != Self::FORMAT {
            return Err(Message::new("hand-in.not-one"));
        }
        let version = document["version"].as_u64().filter(|it| *it > 0);
        let version = version.ok_or_else(|| lacks("version"))?;
        if version > VERSION.into() {
            return Err(Message::new("hand-in.newer")
                .with("version", version)
                .with("known", VERSION));
        }
        let field = |key| document[key].as_str().map(String::from).ok_or_else(|| lacks(key));
        let run = document.get("run").filter(|run| Record::is_claimed_by(run));
        let run = Record::read(&run.ok_or_else(|| lacks("run"))?.to_string())?;
        Self::new(&field("name")?, field("sender")?, field("handed")?, run)
    }
}
