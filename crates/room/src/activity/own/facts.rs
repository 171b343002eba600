//! What there is to read in a teacher's exercise: an allow-list.

use super::Own;
use crate::activity::Fact;
use reflexion_core::recipe::exercise::Lock;
use reflexion_core::recipe::{Check, describe, template};
use reflexion_core::text::{self, Arg, Message};

/// In characters. The model still gets all of a longer text.
const SHOWN: usize = 4000;

impl Own {
    pub fn facts(&self) -> Vec<Fact> {
        let (recipe, task, open) = (&self.recipe, self.recipe.task(0), self.recipe.open_parts());
        let mut facts = Vec::new();
        let mut add = |label: Arg, text: &str| {
            if !text.is_empty() {
                facts.push(Fact { label, text: Arg::Text(text::excerpt(text, SHOWN)) });
            }
        };
        if !open.contains(&Lock::System) {
            add(Arg::Message(Message::new("sheet.system")), &task.system);
        }
        if !open.contains(&Lock::Prompt) {
            add(Arg::Message(Message::new("sheet.task")), &task.prompt);
        }
        // A task with tags stands as it was written, and needs its variables beside it.
        if open.contains(&Lock::Prompt) || template::has_logic(&recipe.prompt) {
            for (name, value) in self.open_vars() {
                add(Arg::Text(format!("{{{{{name}}}}}")), &template::as_text(&value));
            }
        }
        let checks: Vec<_> = task.visible.iter().map(line).collect();
        if !checks.is_empty() {
            let text = text::lines(checks.into_iter());
            facts.push(Fact { label: Arg::Message(Message::new("sheet.checks")), text });
        }
        let text = text::lines(self.goal(task.hidden.len()).into_iter());
        facts.push(Fact { label: Arg::Message(Message::new("sheet.goal")), text });
        facts
    }

    fn goal(&self, hidden: usize) -> Vec<Message> {
        let goal = self.recipe.exercise.as_ref().map(|it| it.goal).unwrap_or_default();
        let lines = [
            Some(Message::new("sheet.pass")),
            (hidden > 0).then(|| Message::new("sheet.hidden").with("count", hidden)),
            goal.trials.map(|most| Message::new("sheet.trials").with("count", most)),
            goal.calls.map(|most| Message::new("sheet.calls").with("count", most)),
            goal.tokens.map(|most| Message::new("sheet.tokens").with("count", most)),
        ];
        lines.into_iter().flatten().collect()
    }
}

fn line(check: &Check) -> Message {
    let name = check.name.clone().map_or_else(|| Arg::Message(describe::kind(check)), Arg::Text);
    let wanted = if check.reveal { describe::summary(check).join("; ") } else { String::new() };
    match wanted.is_empty() {
        true => Message::new("sheet.check-named").with_arg("name", name),
        false => Message::new("sheet.check").with_arg("name", name).with("wanted", wanted),
    }
}
