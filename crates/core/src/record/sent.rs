//! The task as a run sent it. The page has no Jinja, and reads from the log what that made of a prompt.

use super::{Happening, Record, Request, Role};
use crate::recipe::{Task, template};

impl Record {
    /// The actor's first request.
    fn first_request(&self) -> Option<&Request> {
        self.events.iter().find_map(|event| match &event.what {
            Happening::CallStarted { role: Role::Actor, request } => Some(&**request),
            _ => None,
        })
    }

    /// What a prompt with tags came to, once it has been sent.
    pub fn filled_prompt(&self) -> Option<&str> {
        let request =
            template::has_logic(&self.header.recipe.prompt).then(|| self.first_request())??;
        request.messages.iter().find_map(|message| {
            let part = message.parts.iter().find(|part| part.name == "task")?;
            message.content.get(part.span.range())
        })
    }

    /// Its task, with the prompt as it was sent.
    pub fn task(&self) -> Task {
        let mut task = self.header.recipe.task(0);
        task.prompt = self.filled_prompt().map_or(task.prompt, String::from);
        task
    }

    /// Whether what now reads as tags was sent as text, as it was before templates had any. The rest
    /// of such a run must be of the same task.
    pub fn took_tags_for_text(&self) -> bool {
        let (recipe, Some(request)) = (&self.header.recipe, self.first_request()) else {
            return false;
        };
        let was_sent = |text: &str| {
            let filled = template::fill_from(text, &recipe.cases[0].vars);
            request.messages.iter().any(|message| message.content.contains(filled.trim_end()))
        };
        recipe.wordings().into_iter().any(|(_, text)| template::has_logic(text) && was_sent(text))
    }
}
