//! What an attendee hands in: a name and one run of an exercise.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Standing, Written};
use reflexion_core::recipe::json;
use reflexion_core::record::Record;
use reflexion_core::text::Message;

/// The newest hand-in format that this build reads.
const VERSION: u32 = 1;
/// In characters.
pub(crate) const MAX_NAME: usize = 80;

/// An attendee's states no result: whoever reads it works that out from the run.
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
    /// Only in one that the teacher's own page has made, in a live room.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ruling: Option<Ruling>,
}

/// What a room's host made of a turn, which may have had more runs than the hand-in's one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ruling {
    /// The id and the title of the table that it belongs in.
    pub table: String,
    pub title: String,
    /// What stood for the name on the projector.
    pub number: u32,
    pub standing: Standing,
    pub trials: u64,
    pub calls: u64,
    pub tokens: u64,
    pub fields: Vec<Written>,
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
            Ok(Self {
                format: Self::FORMAT,
                version: VERSION,
                name,
                sender,
                handed,
                run,
                ruling: None,
            })
        }
    }

    /// Of a turn in a room, whose activity need not be an exercise.
    pub fn ruled(
        name: String,
        sender: String,
        handed: String,
        run: Record,
        ruling: Ruling,
    ) -> Self {
        let ruling = Some(ruling);
        Self { format: Self::FORMAT, version: VERSION, name, sender, handed, run, ruling }
    }

    /// Refuses one that states its result, as an attendee's could be made to.
    pub fn from_attendee(self) -> Result<Self, Message> {
        if self.ruling.is_some() { Err(Message::new("hand-in.states-result")) } else { Ok(self) }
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
        let (name, sender, handed) = (field("name")?, field("sender")?, field("handed")?);
        match document.get("ruling").cloned().map(json::convert).transpose().map_err(damaged)? {
            Some(ruling) => Ok(Self::ruled(name, sender, handed, run, ruling)),
            None => Self::new(&name, sender, handed, run),
        }
    }
}
