//! What the library holds besides records: drafts, and a line on each run.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::recipe::{Strategy, json, template};
use crate::record::{Outcome, Record};
use crate::text::{self, Message};

/// The newest draft format that this build reads.
const DRAFT_VERSION: u32 = 1;

/// A recipe in the making, mistakes and all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    version: u32,
    pub id: String,
    /// ISO 8601.
    pub updated: String,
    pub document: Value,
    /// The text in the YAML view, while that is what was edited last. It may not parse.
    pub yaml: Option<String>,
    /// The case on show.
    pub case: usize,
    /// The bundled example that it began as.
    pub example: Option<String>,
}

impl Draft {
    pub fn new(id: String, document: Value) -> Self {
        let updated = String::new();
        Self { version: DRAFT_VERSION, id, updated, document, yaml: None, case: 0, example: None }
    }

    pub fn read(text: &str) -> Result<Self, Message> {
        let document: Value = json::parse_stored(text)?;
        if document["version"].as_u64() > Some(DRAFT_VERSION.into()) {
            return Err(Message::new("storage.newer"));
        }
        json::parse_stored(text)
    }

    pub fn title(&self) -> String {
        let text = |key| self.document[key].as_str().unwrap_or_default();
        title(text("title"), text("prompt"))
    }
}

/// A recipe's title, or else the start of its prompt.
pub fn title(title: &str, prompt: &str) -> String {
    let first_line = [title, prompt].into_iter().find_map(|text| text.trim().lines().next());
    first_line.map_or_else(
        || Message::new("library.untitled").to_string(),
        |line| text::excerpt(line, 70),
    )
}

/// Enough to list a run without loading its events.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub id: String,
    pub created: String,
    pub title: String,
    /// The start of its case's variables.
    pub case: String,
    pub strategy: Strategy,
    pub models: String,
    pub trials: usize,
    /// `None` while it is unfinished.
    pub outcome: Option<Outcome>,
    pub hidden_passed: Option<bool>,
    #[serde(default)]
    pub forked: bool,
}

impl Listing {
    pub fn of(record: &Record) -> Self {
        let (header, state) = (&record.header, record.state());
        let concealed = header.recipe.handout().map_or(&[][..], |exercise| &exercise.concealed);
        let vars = header.recipe.cases.iter().flat_map(|case| &case.vars);
        let vars = vars.filter(|(name, _)| !concealed.contains(name)).map(|(_, value)| value);
        Self {
            id: header.id.clone(),
            created: header.created.clone(),
            title: title(&header.recipe.title, &header.recipe.prompt),
            case: text::excerpt(&vars.take(1).map(template::as_text).collect::<String>(), 90),
            strategy: header.recipe.strategy,
            models: state.models().join(", "),
            trials: state.trials.len(),
            outcome: state.finished.then(|| state.outcome()),
            hidden_passed: state.hidden_passed(),
            forked: header.fork.is_some(),
        }
    }
}

/// A name for a download that every system accepts.
pub fn file_name(title: &str, ending: &str) -> String {
    let words = title.split(|c: char| {
        c.is_ascii() && !c.is_ascii_alphanumeric() || c.is_whitespace() || c == '…'
    });
    let stem = words
        .filter(|word| !word.is_empty())
        .take(8)
        .collect::<Vec<_>>()
        .join("-")
        .to_ascii_lowercase();
    format!("{}.{ending}", if stem.is_empty() { "reflexion" } else { &stem })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_names_are_plain() {
        assert_eq!(file_name("Order: note/JSON?", "yaml"), "order-note-json.yaml");
        assert_eq!(file_name("원화 표기", "run.json"), "원화-표기.run.json");
        assert_eq!(file_name("../..", "yaml"), "reflexion.yaml");
    }

    #[test]
    fn a_draft_keeps_its_mistakes_and_a_newer_one_is_refused() {
        let mut draft =
            Draft::new("id".into(), serde_json::json!({ "stop": { "max_trials": "many" } }));
        draft.yaml = Some("prompt: [".into());
        assert_eq!(Draft::read(&json::write(&draft)), Ok(draft.clone()));
        draft.version += 1;
        assert_eq!(Draft::read(&json::write(&draft)), Err(Message::new("storage.newer")));
    }
}
