//! What the actor is asked in one case, and how its answer is checked.

use std::convert::Infallible;

use serde_json::Value;

use super::prompts::{Prompt, RULES_HEADING};
use super::{Case, Check, Place, Recipe, Rule, Vars, Voice, template, turns};
use crate::record::{ChatMessage, Speaker};
use crate::text::Locale;

/// One case with its variables substituted.
#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    pub system: String,
    /// What is said between `system` and `prompt`.
    pub turns: Vec<ChatMessage>,
    pub prompt: String,
    /// The case's conversation does not end on a plain turn of the user's, to which the loop could
    /// add. So `prompt` is the last of `turns`, and is sent as that.
    pub ends_in_turn: bool,
    pub visible: Vec<Check>,
    pub hidden: Vec<Check>,
    /// The titles of the articles that the actor is handed.
    pub given: Vec<String>,
}

impl Task {
    /// The turns before the prompt.
    pub fn earlier_turns(&self) -> &[ChatMessage] {
        &self.turns[..self.turns.len() - usize::from(self.ends_in_turn)]
    }

    /// All that the actor is told of it, in order.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let turns = self.earlier_turns().iter().map(|turn| turn.content.as_str());
        [self.system.as_str()].into_iter().chain(turns).chain([self.prompt.as_str()])
    }
}

impl Recipe {
    /// Whether it has no system text, or only a list of rules as Improve writes one. A case's own system
    /// turn then goes first, with those rules in it, since many servers read no other.
    pub fn leaves_system_to_cases(&self) -> bool {
        let opens = |locale: &Locale| {
            let rest = self.system.strip_prefix(RULES_HEADING.said_in(*locale));
            rest.is_some_and(|list| list.starts_with("\n- "))
        };
        self.messages.iter().all(|turn| turn.role != Voice::System)
            && (self.system.trim().is_empty() || Locale::ALL.iter().any(opens))
    }

    /// The shared check whose schema goes into the actor's requests, which makes it part of the wording.
    pub fn sent_check(&self) -> Option<&Check> {
        let is_bare = |check: &Check| matches!(check.rule(), Ok(Rule::Json { schema: None, .. }));
        let mut wanted = self.checks.iter().filter(|check| !check.hidden && !check.negated);
        wanted.find(|check| self.structured_output && check.kind.is_json() && !is_bare(check))
    }

    /// The value of [`Self::sent_check`].
    pub fn sent_schema(&self) -> Option<&Value> {
        self.sent_check().map(|check| &check.value)
    }

    /// The system message, the turns and the prompt, each with its place. These can have Jinja's tags.
    pub fn wordings(&self) -> Vec<(Place, &str)> {
        let place = |at| Place::at("/messages").index(at).key("content");
        let turns = self.messages.iter().enumerate().map(|(at, turn)| (place(at), &*turn.content));
        let [system, prompt] = [("/system", &self.system), ("/prompt", &self.prompt)]
            .map(|(pointer, text)| (Place::at(pointer), text.as_str()));
        [system].into_iter().chain(turns).chain([prompt]).collect()
    }

    /// The task without Jinja: a text that has tags stands as it was written. The engine's
    /// `templates::task` gives what is sent, and `Record::task` what was.
    pub fn task(&self, index: usize) -> Task {
        let Ok(task) = self.task_by::<Infallible>(index, &|_, text, _| Ok(text.to_owned()));
        task
    }

    /// The task, with each text that has tags filled in by `render`.
    #[allow(
        clippy::type_complexity,
        reason = "a generic closure would be compiled for each caller"
    )]
    pub fn task_by<E>(
        &self,
        index: usize,
        render: &dyn Fn(&Place, &str, &Vars) -> Result<String, E>,
    ) -> Result<Task, E> {
        let empty = Case::default();
        let vars = &self.cases.get(index).unwrap_or(&empty).vars;
        let mut texts = Vec::new();
        for (place, text) in self.wordings() {
            let filled = match template::has_logic(text) {
                true => render(&place, text, vars)?,
                false => template::fill_from(text, vars),
            };
            texts.push(filled.trim_end().to_owned());
        }
        Ok(self.task_of(index, vars, texts))
    }

    /// `texts` are the [`Self::wordings`], filled in.
    fn task_of(&self, index: usize, vars: &Vars, mut texts: Vec<String>) -> Task {
        let (mut prompt, mut system) = (texts.pop().unwrap_or_default(), texts.remove(0));
        let conversation = |text: &str| turns::conversation(text, vars)?.ok();
        let (mut turns, mut ends_in_turn) = (Vec::new(), false);
        // Where the first conversation would begin.
        let mut start = None;
        for (turn, text) in self.messages.iter().zip(texts) {
            if turn.role == Voice::User && template::sole_variable(&turn.content).is_some() {
                start.get_or_insert(turns.len());
            }
            match conversation(&turn.content).filter(|_| turn.role == Voice::User) {
                Some(said) => turns.extend(said),
                // Some servers refuse an empty turn, and a condition can so leave one out.
                None if text.is_empty() => {}
                None => turns.push(ChatMessage::new(turn.role.into(), text)),
            }
        }
        let start = start.unwrap_or(turns.len());
        if let Some(mut said) = conversation(&self.prompt) {
            let asked = said.pop_if(|last| last.role == Speaker::User && last.name.is_none());
            ends_in_turn = asked.is_none();
            prompt =
                asked.as_ref().or(said.last()).map(|it| it.content.clone()).unwrap_or_default();
            turns.append(&mut said);
        }
        let opening = turns[..turns.len() - usize::from(ends_in_turn)].get(start);
        if opening.is_some_and(|turn| turn.role == Speaker::System && !turn.content.is_empty())
            && (start > 0 || !system.is_empty())
            && self.leaves_system_to_cases()
        {
            let own = turns.remove(start).content;
            system = if system.is_empty() { own } else { format!("{own}\n\n{system}") };
        }

        let checks = self.checks_of(index).map(|it| it.filled(vars).in_language(self.language));
        let checks = checks.chain(self.implied_check(index));
        let (hidden, visible) = checks.partition(|check| check.hidden);
        let given = self.sources.given.as_deref().filter(|_| self.uses(Prompt::Passages));
        let given = template::fill_from(given.unwrap_or_default(), vars);
        let given = given.split([';', '；', '\n']).map(str::trim).filter(|title| !title.is_empty());
        let given = given.map(String::from).collect();
        Task { system, turns, prompt, ends_in_turn, visible, hidden, given }
    }
}
