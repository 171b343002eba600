//! What ReAct, the researcher and a grounded judge search.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::fields::Fields;
use super::{Place, Problem};
use crate::named;
use crate::text::{self, Message};

named! {
    #[derive(Default)]
    pub enum SourceKind {
        #[default]
        Bundled = "bundled",
        Own = "own",
        Wikipedia = "wikipedia",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Sources {
    pub kind: SourceKind,
    /// Shared, as every run of an experiment has a recipe of its own.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub documents: Arc<[Article]>,
    /// Which Wikipedia. It is all that a recipe can say of where a search goes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    /// The titles of articles that are handed to the actor, between semicolons.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub given: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Article {
    pub title: String,
    pub text: String,
}

impl Sources {
    pub const DEFAULT_LANGUAGE: &str = "en";
    /// Every run embeds its documents.
    pub const MAX_BYTES: usize = 2 << 20;
    pub(crate) const MAX_DOCUMENTS: usize = 2_000;
    pub(crate) const MAX_GIVEN: usize = 10;

    pub(super) fn is_unset(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn read(recipe: &mut Fields) -> Self {
        let mut fields = recipe.nested("sources", &["kind", "documents", "language", "given"]);
        let documents = fields.list("documents", article);
        let implied = if documents.is_empty() { SourceKind::Bundled } else { SourceKind::Own };
        let language = fields.text("language").map(|code| code.trim().to_ascii_lowercase());
        if language.as_deref().is_some_and(|code| !is_language(code)) {
            fields.refuse("language", Message::new("sources.language"));
        }
        let given = match fields.raw("given").as_array() {
            Some(titles) => {
                let titles: Vec<_> = titles.iter().map(super::template::as_text).collect();
                Some(titles.join("; ")).filter(|all| !all.is_empty())
            }
            None => fields.text("given"),
        };
        let kind = fields.named("kind").unwrap_or(implied);
        Self { kind, documents: documents.into(), language, given }
    }

    /// Why `documents` are more than a recipe can hold, if they are.
    pub fn excess(documents: &[Article]) -> Option<Message> {
        let bytes: usize = documents.iter().map(|one| one.title.len() + one.text.len()).sum();
        if documents.len() > Self::MAX_DOCUMENTS {
            let message = Message::new("sources.too-many").with("count", documents.len());
            return Some(message.with("limit", Self::MAX_DOCUMENTS));
        }
        let message = Message::new("sources.too-large").with("limit", Self::MAX_BYTES >> 20);
        (bytes > Self::MAX_BYTES).then_some(message)
    }

    pub(super) fn problems(&self) -> Vec<Problem> {
        let place = Place::at("/sources/documents");
        let lacking = self.kind == SourceKind::Own && self.documents.is_empty();
        let whole = Self::excess(&self.documents).or(lacking.then(|| Message::new("sources.none")));
        let mut problems =
            Vec::from_iter(whole.map(|message| Problem { place: place.clone(), message }));
        // A title is how a search opens an article and how a citation names it.
        let mut titles = std::collections::BTreeSet::new();
        let twice = self.documents.iter().position(|one| !titles.insert(one.title.to_lowercase()));
        problems.extend(twice.map(|at| {
            let title = text::excerpt(&self.documents[at].title, 60);
            let message = Message::new("sources.title-twice").with("title", title);
            Problem { place: place.index(at).key("title"), message }
        }));
        problems
    }
}

/// Such as `ko`, `simple` or `zh-min-nan`. It becomes part of a host's name.
fn is_language(code: &str) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|b| b.is_ascii_lowercase());
    (2..=12).contains(&code.len()) && code.split('-').all(is_word)
}

fn article(value: &Value, place: Place, problems: &mut Vec<Problem>) -> Article {
    let mut fields = Fields::open(value, place, &["title", "text"], problems);
    let [title, text] = ["title", "text"].map(|key| {
        let is_there = !super::template::as_text(fields.raw(key)).trim().is_empty();
        if !is_there && (value.is_object() || value.is_null()) {
            fields.refuse(key, Message::new("sources.incomplete"));
        }
        fields.text(key).unwrap_or_default()
    });
    Article { title: title.split_whitespace().collect::<Vec<_>>().join(" "), text }
}
