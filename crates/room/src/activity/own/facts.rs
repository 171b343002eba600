//! What there is to read in a teacher's exercise: an allow-list.

use super::Own;
use crate::activity::Fact;
use crate::activity::templates::outline;
use reflexion_core::recipe::exercise::Lock;
use reflexion_core::recipe::{Check, describe, template};
use reflexion_core::text::{self, Arg, Message};

/// In characters. The model still gets all of a longer text.
const SHOWN: usize = 4000;
/// Each line of a message nests it deeper, and a phone reads JSON only to a certain depth.
const LISTED: usize = 20;

impl Own {
    pub fn facts(&self) -> Vec<Fact> {
        let (recipe, task, open) = (&self.recipe, self.recipe.task(0), self.recipe.open_parts());
        let mut facts = Vec::new();
        let mut add = |label: Arg, text: &str| {
            if !text.is_empty() {
                facts.push(Fact { label, text: Arg::Text(text::excerpt(text, SHOWN)) });
            }
        };
        let told = self.told();
        for (lock, label, written, filled) in [
            (Lock::System, Message::new("sheet.system"), &recipe.system, &task.system),
            (Lock::Prompt, Message::new("sheet.task"), &recipe.prompt, &task.prompt),
        ] {
            match (open.contains(&lock), template::has_logic(written)) {
                (true, _) => {}
                (false, true) => add(Arg::Message(label), &outline(written, &told)),
                (false, false) => add(Arg::Message(label), filled),
            }
        }
        if open.contains(&Lock::Prompt) {
            for (name, value) in told {
                add(Arg::Text(format!("{{{{{name}}}}}")), &template::as_text(&value));
            }
        }
        let mut checks: Vec<_> = task.visible.iter().take(LISTED).map(line).collect();
        let more = task.visible.len() - checks.len();
        checks.extend((more > 0).then(|| Message::new("sheet.more").with("more", more)));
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
            goal.trials.map(|most| Message::new("exercise.within-trials").with("count", most)),
            goal.calls.map(|most| Message::new("exercise.within-calls").with("count", most)),
            goal.tokens.map(|most| Message::new("exercise.within-tokens").with("tokens", most)),
        ];
        lines.into_iter().flatten().collect()
    }
}

fn line(check: &Check) -> Message {
    let (line, kind) = (Message::new("sheet.check"), describe::kind(check));
    let wanted = if check.reveal { describe::summary(check).join("; ") } else { String::new() };
    let name = check.name.clone().map(Arg::Text);
    match (name, wanted.is_empty()) {
        (None, true) => kind,
        (Some(name), true) => line.with_arg("name", name).with_message("wanted", kind),
        (name, false) => {
            line.with_arg("name", name.unwrap_or(Arg::Message(kind))).with("wanted", wanted)
        }
    }
}
