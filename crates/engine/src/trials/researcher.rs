//! The researcher: a draft that criticises itself, then rounds of search and revision.

use std::sync::Arc;

use super::compose::{around, bullets, present};
use super::search::{distinct, listed};
use super::{Run, World};
use reflexion_checks::research;
use reflexion_core::recipe::prompts::{self, Prompt};
use reflexion_core::recipe::{Dial, RESEARCH_TRIES};
use reflexion_core::record::*;
use reflexion_core::text::{Locale, Message};
use reflexion_core::worlds::documents::Query;

impl<W: World> Run<'_, W> {
    pub(super) async fn research(
        &mut self,
        trial: &Path,
        briefing: &ChatMessage,
    ) -> Result<Attempt, Halt> {
        let (mut drafts, mut found) = (Vec::<Arc<Draft>>::new(), Vec::new());
        let mut problem = None;
        for round in 0..=self.recipe.dial(Dial::Rounds) {
            let path = trial.join("round").join(round);
            for (at, words) in drafts.last().iter().flat_map(|last| &last.queries).enumerate() {
                let search =
                    self.search(path.join("search").join(at + 1), Query::Search(words)).await?;
                found.extend(search.passages.iter().cloned());
            }
            match self.draft(&path, briefing, &drafts, &distinct(found.iter())).await? {
                Ok(draft) => drafts.push(draft),
                Err(cause) => {
                    problem = Some(cause);
                    break;
                }
            }
        }

        let cut_off = problem.as_ref().is_some_and(|cause| cause.says("research.cut-off"));
        let gave_up = |code| problem.map(|cause| Message::new(code).with_message("cause", cause));
        Ok(match drafts.last() {
            Some(last) => Attempt { note: gave_up("research.kept"), ..Attempt::new(cited(last)) },
            None if cut_off => Attempt { complete: false, ..Attempt::new(String::new()) },
            None => {
                Attempt { gave_none: gave_up("research.no-draft"), ..Attempt::new(String::new()) }
            }
        })
    }

    async fn draft(
        &mut self,
        path: &Path,
        briefing: &ChatMessage,
        earlier: &[Arc<Draft>],
        passages: &[Passage],
    ) -> Result<Result<Arc<Draft>, Message>, Halt> {
        let (revises, words) = (!earlier.is_empty(), self.recipe.dial(Dial::WordLimit));
        let language = self.recipe.language;
        let (prompt, format) = match revises {
            true => (Prompt::Revision, prompts::REVISION_FORMAT),
            false => (Prompt::Draft, prompts::DRAFT_FORMAT),
        };
        let parts = present([
            ("draft", earlier.last().map(|last| cited(last))),
            ("critiques", critiques(earlier, language)),
            ("passages", revises.then(|| listed(passages))),
            ("words", Some(words.to_string())),
            ("format", Some(format.said_in(language).to_owned())),
        ]);
        let mut request = self.actor_request(around(briefing, self.recipe, prompt, &parts));
        // The prompt asks for the same JSON, so a server that has no tools needs no other request.
        let parameters = research::schema(revises);
        if self.recipe.structured_output {
            request.json_schema = Some(parameters);
        } else {
            let (name, description) =
                ("submit".to_owned(), prompts::RESEARCH_TOOL.said_in(language).to_owned());
            request.tool = Some(Tool { name, description, parameters });
        }
        let read = async |_: &Self, reply: &Reply| {
            Ok(match reply.ending {
                Ending::Complete => {
                    research::read(reply.content(), revises, words as usize, language)
                }
                _ => Err(Message::new("research.cut-off")),
            })
        };
        let draft = self
            .call_until_usable(path, Role::Actor, request, RESEARCH_TRIES, read)
            .await?
            .map(Arc::new);
        if let Ok(draft) = draft.clone() {
            self.log.note(path.clone(), Happening::Drafted { draft }).await;
        }
        Ok(draft)
    }
}

fn cited(draft: &Draft) -> String {
    reflexion_core::text::references::with_references(&draft.answer, &draft.references)
}

fn critiques(drafts: &[Arc<Draft>], language: Locale) -> Option<String> {
    let said = drafts.iter().flat_map(|draft| {
        [("research.missing", &draft.missing), ("research.superfluous", &draft.superfluous)]
    });
    let said = said.filter(|(_, text)| !text.is_empty());
    let lines: Vec<_> =
        said.map(|(code, text)| Message::new(code).with("text", text).said_in(language)).collect();
    bullets(distinct(lines.iter()).iter().map(String::as_str))
}
