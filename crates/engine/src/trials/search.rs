//! Searching the sources. A search is an effect like any other, and is recorded.

use std::sync::Arc;

use super::compose::compose;
use super::{Run, World};
use reflexion_core::recipe::prompts::Prompt;
use reflexion_core::recipe::{SourceKind, Sources};
use reflexion_core::record::*;
use reflexion_core::text::{self, Message};
use reflexion_core::worlds::documents::{self, Collection, Query};
use reflexion_core::worlds::wikipedia;

/// A grounded judge searches for the task and for this many of the answer's sentences.
const CLAIMS: usize = 5;
const EVIDENCE: usize = 6;

impl<W: World> Run<'_, W> {
    pub(super) async fn search(
        &mut self,
        path: Path,
        query: Query<'_>,
    ) -> Result<Arc<Search>, Halt> {
        self.admit(&path)?;
        if let Some(Happening::Searched { search }) = self.log.replay(&path) {
            return Ok(search);
        }
        let sources = &self.recipe.sources;
        let passages = match sources.kind {
            // Wikipedia would refuse it, and so end the run.
            _ if query.words().trim().is_empty() => Vec::new(),
            SourceKind::Wikipedia => match self.world.searched(&path, query.words()) {
                Some(found) => found,
                None => {
                    self.unless_cut_short(self.ask_wikipedia(query)).await?.map_err(Halt::error)?
                }
            },
            SourceKind::Own => Collection::of(&sources.documents).answer(query),
            SourceKind::Bundled => Collection::of(&documents::bundled()).answer(query),
        };
        let search = Arc::new(Search { query: query.words().to_owned(), passages });
        self.log.append(path, Happening::Searched { search: search.clone() }).await;
        Ok(search)
    }

    async fn ask_wikipedia(&self, query: Query<'_>) -> Result<Vec<Passage>, Message> {
        let language = self.recipe.sources.language.as_deref().unwrap_or(Sources::DEFAULT_LANGUAGE);
        let ask = async |query: Query<'_>| {
            wikipedia::read(&self.world.wikipedia(&wikipedia::url(language, query)).await?, query)
        };
        let found = ask(query).await?;
        match wikipedia::loosened(query.words()) {
            Some(words) if found.is_empty() && matches!(query, Query::Search(_)) => {
                ask(Query::Search(&words)).await
            }
            _ => Ok(found),
        }
    }

    /// The articles that the task hands to the actor; an empty message if there are none.
    pub(super) async fn given_passages(&mut self, trial: &Path) -> Result<ChatMessage, Halt> {
        let mut passages = Vec::new();
        for (at, title) in self.task.given.clone().iter().enumerate() {
            let found =
                self.search(trial.join("given").join(at + 1), Query::Article(title)).await?;
            if found.passages.is_empty() {
                return Err(Halt::error(
                    Message::new("sources.no-article").with("title", text::excerpt(title, 80)),
                ));
            }
            passages.extend(found.passages.iter().cloned());
        }
        Ok(match passages.is_empty() {
            true => ChatMessage::new(Speaker::User, ""),
            false => compose(self.recipe, Prompt::Passages, &[("passages", listed(&passages))]),
        })
    }

    /// What the sources say of the task and of the claims in `answer`.
    pub(super) async fn evidence(
        &mut self,
        check: &Path,
        answer: &str,
    ) -> Result<Vec<Passage>, Halt> {
        let task = self.task.prompt.clone();
        let claims = documents::sentences(answer).into_iter().take(CLAIMS);
        let queries = [task.as_str()].into_iter().chain(claims);
        let mut searches = Vec::new();
        for (at, words) in queries.filter(|words| !words.trim().is_empty()).enumerate() {
            let words = text::excerpt(words.trim(), 500);
            searches
                .push(self.search(check.join("search").join(at + 1), Query::Search(&words)).await?);
        }
        // Each search's best comes before any second best.
        let ranked = (0..documents::RESULTS)
            .flat_map(|rank| searches.iter().filter_map(move |one| one.passages.get(rank)));
        Ok(distinct(ranked).into_iter().take(EVIDENCE).collect())
    }

    /// What the actor had been shown of the sources when it answered in `trial`. `None` if it
    /// retrieves nothing, so that any sources stand in the task itself.
    pub(super) fn retrieved(&self, trial: Option<u32>) -> Option<Vec<Passage>> {
        self.recipe.retrieves().then_some(())?;
        let trials = self.state().trials.get(..trial? as usize)?;
        let known = match self.recipe.strategy.starts_afresh() || self.recipe.strategy.branches() {
            // Nothing reaches these attempts from any but their own line.
            true => tree::lineage(trials, trial),
            false => trials.iter().collect(),
        };
        let shown = known.into_iter().flat_map(|Trial { work, .. }| {
            let listed = work.searches_in("round").chain(work.searches_in("given"));
            // ReAct reads a search's best article. Of the others it hears only the names.
            let opened = work.searches_in("move").filter_map(|one| one.passages.first());
            listed.flat_map(|one| &one.passages).chain(opened)
        });
        Some(shown.cloned().collect())
    }
}

pub(super) fn distinct<'a, T: Clone + PartialEq + 'a>(
    items: impl Iterator<Item = &'a T>,
) -> Vec<T> {
    items.fold(Vec::new(), |mut kept, item| {
        kept.extend(Some(item).filter(|item| !kept.contains(item)).cloned());
        kept
    })
}

/// Passages as a prompt holds them. They have no numbers, which a model would take for citations.
pub(super) fn listed(passages: &[Passage]) -> String {
    let entry = |Passage { title, text }: &Passage| {
        format!("{title}: {}", text.split_whitespace().collect::<Vec<_>>().join(" "))
    };
    let entries: Vec<_> = passages.iter().map(entry).collect();
    if entries.is_empty() {
        Message::new("desk.no-passages").to_string()
    } else {
        entries.join("\n")
    }
}
