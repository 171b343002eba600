//! What the library holds besides records: drafts, and a line on each run.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use reflexion_core::recipe::{Strategy, json, template, title};
use reflexion_core::record::{Outcome, Record};
use reflexion_core::text::{self, Message};

const DRAFT_VERSION: u32 = 1;
/// That of a draft whose cases and source are stored apart, and the newest that this build reads.
const IN_PARTS: u32 = 2;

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
    /// The last YAML that could be read, for its comments and layout.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The case on show.
    pub case: usize,
    /// The bundled example that it began as.
    pub example: Option<String>,
    /// Storage holds it in parts.
    #[serde(skip)]
    pub is_in_parts: bool,
}

impl Draft {
    pub fn new(id: String, document: Value) -> Self {
        Self {
            version: DRAFT_VERSION,
            id,
            updated: String::new(),
            document,
            yaml: None,
            source: None,
            case: 0,
            example: None,
            is_in_parts: false,
        }
    }

    /// One that was in parts comes with its `cases` beside its `document`.
    pub fn read(text: &str) -> Result<Self, Message> {
        let mut draft: Value = json::parse_stored(text)?;
        if draft["version"].as_u64() > Some(IN_PARTS.into()) {
            return Err(Message::new("storage.newer"));
        } else if draft["version"] == IN_PARTS {
            let cases = draft["cases"].take();
            if !cases.is_array() || !draft["document"].is_object() {
                return Err(Message::new("import.unreadable"));
            }
            (draft["document"]["cases"], draft["version"]) = (cases, DRAFT_VERSION.into());
        }
        json::convert(draft)
    }

    /// For a draft that has `null` for its cases and no source, because they are stored apart.
    pub fn write_without_parts(self) -> String {
        json::write(&Self { version: IN_PARTS, ..self })
    }

    /// Its id, if `text` is from [`Self::write_without_parts`].
    pub fn id_if_in_parts(text: &str) -> Option<String> {
        let rest = text.strip_prefix(&format!("{{\"version\":{IN_PARTS},"))?;
        json::parse_stored::<Value>(&format!("{{{rest}")).ok()?["id"].as_str().map(String::from)
    }

    /// Reads such a `text` with its `parts`: the source, and then cases with commas between them.
    pub fn join(text: &str, parts: &[String]) -> Result<Self, Message> {
        let (source, cases) =
            parts.split_first().ok_or_else(|| Message::new("import.unreadable"))?;
        let (fields, cases) = (text.strip_suffix('}').unwrap_or(text), cases.join(","));
        let draft = Self::read(&format!("{fields},\"source\":{source},\"cases\":[{cases}]}}"))?;
        Ok(Self { is_in_parts: true, ..draft })
    }

    pub fn title(&self) -> String {
        let text = |key| self.document[key].as_str().unwrap_or_default();
        title(text("title"), text("prompt"))
    }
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
    /// As in its header.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retry_of: Option<String>,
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
            outcome: state.finished.then(|| state.told_outcome()),
            hidden_passed: state.hidden_passed(),
            forked: header.fork.is_some(),
            retry_of: header.retry_of.clone(),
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
    fn a_draft_in_parts_is_read_whole_or_not_at_all() {
        let draft = Draft::new("id".into(), serde_json::json!({ "cases": null, "prompt": "p" }));
        assert_eq!(Draft::id_if_in_parts(&json::write(&draft)), None);
        let text = draft.write_without_parts();
        assert_eq!(Draft::id_if_in_parts(&text).as_deref(), Some("id"));
        let whole = Draft::join(&text, &["\"# mine\"", "1,2", "3"].map(String::from)).unwrap();
        assert_eq!(whole.document.to_string(), r#"{"cases":[1,2,3],"prompt":"p"}"#);
        assert_eq!((whole.source.as_deref(), whole.version), (Some("# mine"), DRAFT_VERSION));
        assert!(Draft::join(&text, &[]).is_err() && Draft::read(&text).is_err());
    }

    #[test]
    fn a_draft_keeps_its_mistakes_and_a_newer_one_is_refused() {
        let mut draft =
            Draft::new("id".into(), serde_json::json!({ "stop": { "max_trials": "many" } }));
        draft.yaml = Some("prompt: [".into());
        assert_eq!(Draft::read(&json::write(&draft)), Ok(draft.clone()));
        draft.version = IN_PARTS + 1;
        assert_eq!(Draft::read(&json::write(&draft)), Err(Message::new("storage.newer")));
    }
}
