//! What is not carried over, or only roughly.

use reflexion_core::recipe::prompts::Prompt;
use reflexion_core::recipe::{Actor, Named, Recipe, RoleSettings};
use reflexion_core::text::{self, Locale, Message};

use crate::quoting::comment;

const MAX_NAMES: usize = 12;

/// Each note once, with the names that it is about.
#[derive(Default)]
pub struct Notes(Vec<(Message, Vec<String>)>);

impl Notes {
    /// Those that hold for the actor's first request, and so for every format.
    pub fn of_request(recipe: &Recipe) -> Self {
        let mut notes = Self::default();
        if !matches!(recipe.actor, Actor::Direct | Actor::ChainOfThought) {
            notes.name(Message::new("get-code.actor"), recipe.actor.name());
        }
        notes.left(recipe.uses(Prompt::Passages), "sources.given");
        notes.of_role("actor", &recipe.roles.actor);
        notes
    }

    pub fn of_role(&mut self, name: &str, role: &RoleSettings) {
        self.left(role.human, &format!("roles.{name}.human"));
        if role.max_answer_tokens.is_some() {
            self.name(Message::new("get-code.cap"), &format!("roles.{name}.max_answer_tokens"));
        }
    }

    /// For a format that has no loop.
    pub fn once(&mut self, recipe: &Recipe) {
        if recipe.trial_limit() > 1 {
            self.name(Message::new("get-code.once"), recipe.strategy.name());
        }
    }

    pub fn add(&mut self, note: Message) {
        self.0.push((note, Vec::new()));
    }

    /// Adds `name` to the note's `{names}`.
    pub fn name(&mut self, note: Message, name: &str) {
        let name = text::excerpt(name, 60);
        match self.0.iter_mut().find(|(known, _)| *known == note) {
            Some((_, names)) if names.contains(&name) || names.len() > MAX_NAMES => {}
            Some((_, names)) => {
                names.push(if names.len() == MAX_NAMES { "…".into() } else { name })
            }
            None => self.0.push((note, vec![name])),
        }
    }

    /// Names a setting that is not carried over, if the recipe has it.
    pub fn left(&mut self, is_set: bool, setting: &str) {
        if is_set {
            self.name(Message::new("get-code.left"), setting);
        }
    }

    pub fn messages(&self) -> Vec<Message> {
        self.0.iter().map(|(note, names)| note.clone().with("names", names.join(", "))).collect()
    }

    /// The comment at the top of a file. The title is not in its first two lines, where Python
    /// would heed a "coding:" in it.
    pub fn heading(
        &self,
        mark: &str,
        title: &str,
        environment: &[String],
        command: &str,
    ) -> String {
        let names = text::all_of(environment);
        let mut paragraphs = vec![
            Message::new("get-code.origin").said_in(Locale::English),
            title.to_owned(),
            Message::new("get-code.run").with_arg("names", names).said_in(Locale::English),
        ];
        paragraphs.retain(|text| !text.trim().is_empty());
        let mut blocks: Vec<_> = paragraphs.iter().map(|text| comment(mark, text)).collect();
        blocks.last_mut().into_iter().for_each(|last| *last += &format!("{mark}   {command}\n"));
        blocks.extend(
            self.messages().iter().map(|note| comment(mark, &note.said_in(Locale::English))),
        );
        blocks.join(&format!("{mark}\n"))
    }
}
