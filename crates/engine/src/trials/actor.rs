//! The actor makes an attempt.

use std::sync::Arc;

use super::compose::{append, compose};
use super::{Run, World, history};
use reflexion_checks::wants_markers;
use reflexion_core::matching::{unboxed, unemphasised};
use reflexion_core::recipe::prompts::{self, Prompt};
use reflexion_core::recipe::{Actor, RoleSettings, Rule};
use reflexion_core::record::*;
use reflexion_core::text::{Message, labels};

impl<W: World> Run<'_, W> {
    pub(super) async fn act(&mut self, trial: &Path) -> Result<Arc<Attempt>, Halt> {
        let actor = match self.recipe.actor {
            // A person types the answer alone, unless there is a world to act in.
            actor if actor != Actor::React && self.is_played() => Actor::Direct,
            actor => actor,
        };
        let briefing = self.briefing(trial, actor).await?;
        let attempt = Arc::new(match actor {
            Actor::Direct | Actor::ChainOfThought => {
                let reply = self.answer(trial, vec![briefing]).await?;
                self.attempt_in(&reply, actor)
            }
            Actor::React => self.react(trial, &briefing).await?,
            Actor::Researcher => self.research(trial, &briefing).await?,
            Actor::Planner => {
                let reply = self.plan(trial, &briefing).await?;
                self.attempt_in(&reply, Actor::Direct)
            }
        });
        let attempted = Happening::Attempted { attempt: attempt.clone() };
        match self.log.note(trial.join("attempt"), attempted).await {
            Happening::Attempted { attempt: recorded } => Ok(recorded),
            _ => Ok(attempt),
        }
    }

    /// Whether the person makes this attempt.
    fn is_played(&self) -> bool {
        self.recipe.roles.actor.human || self.is_taken_over()
    }

    /// The task, with all that the strategy and the person have added to it.
    async fn briefing(&mut self, trial: &Path, actor: Actor) -> Result<ChatMessage, Halt> {
        let mut parts = history::parts(self.recipe, self.state());
        parts.extend(history::hints(self.state()).map(|hints| ("hints", hints)));
        if !self.task.ends_in_turn {
            parts.push(("task", self.task.prompt.clone()));
        }
        if actor == Actor::ChainOfThought {
            parts.push((
                "format",
                prompts::CHAIN_OF_THOUGHT.said_in(self.recipe.language).to_owned(),
            ));
        }
        let mut briefing = self.given_passages(trial).await?;
        append(&mut briefing, compose(self.recipe, Prompt::Actor, &parts));
        Ok(briefing)
    }

    /// `messages` after the system message and the task's turns.
    pub(super) fn actor_request(&self, mut messages: Vec<ChatMessage>) -> Request {
        let system = Some(&self.task.system).filter(|system| !system.is_empty());
        let system = system.map(|system| ChatMessage::new(Speaker::System, system));
        let turns = self.task.turns.iter().map(|turn| {
            let part =
                Part { name: ChatMessage::TURN.into(), span: (0..turn.content.len()).into() };
            ChatMessage { parts: vec![part], ..turn.clone() }
        });
        // The loop may have nothing to add to a conversation that is the whole task.
        messages.retain(|message| !self.task.ends_in_turn || !message.content.is_empty());
        let role = RoleSettings { human: self.is_played(), ..self.recipe.roles.actor.clone() };
        self.request(&role, system.into_iter().chain(turns).chain(messages).collect())
    }

    /// The call whose reply is the answer.
    pub(super) async fn answer(
        &mut self,
        trial: &Path,
        messages: Vec<ChatMessage>,
    ) -> Result<Arc<Reply>, Halt> {
        let mut request = self.actor_request(messages);
        let mut checks = self.task.visible.iter().chain(&self.task.hidden);
        request.keeps_markers = checks.any(|check| !check.negated && wants_markers(check));
        if self.recipe.structured_output && !request.for_person {
            let mut wanted = self.task.visible.iter().filter(|check| !check.negated);
            request.json_schema = wanted.find_map(|check| match check.rule() {
                Ok(Rule::Json { schema, .. }) => schema,
                _ => None,
            });
        }
        self.call(trial.join("actor/call/1"), Role::Actor, request).await
    }

    fn attempt_in(&self, reply: &Reply, actor: Actor) -> Attempt {
        let complete = reply.ending == Ending::Complete;
        let whole = Attempt { complete, ..Attempt::new(reply.text.clone()) };
        let relabelled =
            labels::in_english(&reply.text, self.recipe.language, labels::FINAL_ANSWER);
        match actor {
            Actor::ChainOfThought => match split_at_marker(&reply.text)
                .or_else(|| split_at_marker(&relabelled))
            {
                Some((thoughts, answer)) => {
                    let asks = |text: &str| text.contains("boxed") || text.contains("LaTeX");
                    let wants_latex = self.task.texts().any(asks);
                    let answer = if wants_latex { answer } else { unboxed(answer) };
                    Attempt { answer: answer.to_owned(), thoughts: thoughts.to_owned(), ..whole }
                }
                None => {
                    Attempt { note: complete.then(|| Message::new("attempt.no-marker")), ..whole }
                }
            },
            _ => whole,
        }
    }
}

/// Splits at the last "Final answer:", in any letter case and any Markdown dress. One that opens
/// a line is preferred, because the phrase may also turn up inside the answer.
pub(super) fn split_at_marker(text: &str) -> Option<(&str, &str)> {
    const MARKER: &str = "final answer";
    const EMPHASIS: [char; 2] = ['*', '_'];
    let lower = text.to_ascii_lowercase();
    let splits = lower.rmatch_indices(MARKER).filter_map(|(at, _)| {
        let before = text[..at].trim_end_matches(['*', '_', '#', ' ']);
        let opens_line = before.is_empty() || before.ends_with('\n');
        let opened = &text[text[..at].trim_end_matches(EMPHASIS).len()..at];
        let after = &text[at + MARKER.len()..];
        let bare = after.trim_start_matches(EMPHASIS).trim_start_matches(' ');
        let heading = opens_line && bare.starts_with(['\r', '\n']);
        let answer = bare.strip_prefix([':', '：']).or(heading.then_some(bare))?;
        // The emphasis closes before the colon, after it, or after the whole answer.
        let answer = match answer.strip_prefix(opened) {
            _ if after.starts_with(EMPHASIS) => answer,
            Some(rest) => rest,
            None => answer.trim_end().strip_suffix(opened).unwrap_or(answer),
        };
        Some((opens_line, before, answer))
    });
    let (_, thoughts, answer) = splits.min_by_key(|(opens_line, ..)| !opens_line)?;
    // An answer that starts on its own line keeps its indentation.
    let answer = answer.trim_start_matches([' ', '\t']).trim_start_matches(['\r', '\n']);
    Some((thoughts.trim(), unemphasised(answer.trim_end())))
}
