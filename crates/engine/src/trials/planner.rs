//! The planner: a plan, then the loop itself for each step, then the whole.

use std::sync::Arc;

use super::compose::{around, present};
use super::{Run, World};
use reflexion_core::recipe::Dial;
use reflexion_core::recipe::prompts::Prompt;
use reflexion_core::record::{stop, *};
use reflexion_core::text::{self, Locale, Message, labels};

const STEP_CHARACTERS: usize = 400;

impl<W: World> Run<'_, W> {
    /// Gives the reply that is the answer. With no usable plan, the task is its one step.
    pub(super) async fn plan(
        &mut self,
        trial: &Path,
        briefing: &ChatMessage,
    ) -> Result<Arc<Reply>, Halt> {
        let limit = self.recipe.dial(Dial::MaxSteps) as usize;
        let request = self.actor_request(around(
            briefing,
            self.recipe,
            Prompt::Plan,
            &[("steps", limit.to_string())],
        ));
        let language = self.recipe.language;
        let read = async |_: &Self, reply: &Reply| Ok(steps_in(reply, limit, language));
        let steps =
            self.call_until_usable(&trial.join("plan"), Role::Actor, request, 2, read).await?;
        let steps =
            steps.unwrap_or_else(|_| vec![Message::new("plan.only-step").said_in(language)]);
        let steps = match self.log.note(trial.join("plan"), Happening::Planned { steps }).await {
            Happening::Planned { steps } => steps,
            _ => return Err(Halt::error(Message::new("plan.damaged"))),
        };

        let numbered: Vec<_> =
            steps.iter().zip(1..).map(|(text, n)| format!("{n}. {text}")).collect();
        let mut done = Vec::new();
        for ((text, line), step) in steps.iter().zip(&numbered).zip(1..) {
            let parts = present([
                ("plan", Some(numbered.join("\n"))),
                ("done", (!done.is_empty()).then(|| done.join("\n\n"))),
                ("step", Some(line.clone())),
            ]);
            let task = around(briefing, self.recipe, Prompt::Step, &parts);
            let task: Vec<_> = task.into_iter().map(|message| message.content).collect();
            let result = self.do_step(trial, step, text, task.join("\n\n")).await?;
            done.push(format!("{line}\n{result}"));
        }
        self.answer(
            trial,
            around(briefing, self.recipe, Prompt::Whole, &[("done", done.join("\n\n"))]),
        )
        .await
    }

    /// A step that never passes leaves its best attempt, and the plan goes on.
    async fn do_step(
        &mut self,
        trial: &Path,
        step: u32,
        text: &str,
        prompt: String,
    ) -> Result<String, Halt> {
        let (recipe, number) = (self.recipe.for_step(text), self.state().trials.len() as u32);
        let mut inner = Run::new(&recipe, self.world, self.log.lend());
        (inner.task.system, inner.task.turns) = (self.task.system.clone(), self.task.turns.clone());
        (inner.task.prompt, inner.task.ends_in_turn) = (prompt, false);
        inner.within = Some((number, step));
        let halt = Box::pin(inner.trials()).await?;
        if halt.reason == StopReason::Stopped {
            return Err(halt);
        }
        let chosen = stop::choose(recipe.strategy, &inner.state().trials);
        let attempt = chosen.and_then(|number| inner.state().trial(number)?.attempt.clone());
        self.log.note(trial.join("step").join(step), Happening::StepEnded { step, chosen }).await;
        Ok(attempt.map(|attempt| attempt.answer.trim().to_owned()).unwrap_or_default())
    }
}

/// The numbered lines of a reply, or else its bullets. What is indented under one is only detail.
fn steps_in(reply: &Reply, limit: usize, language: Locale) -> Result<Vec<String>, Message> {
    fn numbered(line: &str, language: Locale) -> Option<&str> {
        let line = line.trim_start().trim_start_matches(['#', '*', '(', ' ']);
        let named = labels::after_step(line, language);
        let rest = named.unwrap_or(line).strip_prefix(char::is_numeric)?;
        let rest = rest.trim_start_matches(char::is_numeric);
        // Korean puts the word after the number.
        let counted = labels::after_step(rest, language).filter(|_| language == Locale::Korean);
        let (named, rest) = (named.or(counted), counted.unwrap_or(rest).trim_start_matches('*'));
        // "1.5 cups" and "3 - 1" are no steps.
        let marked =
            rest.strip_prefix(['.', ':']).filter(|rest| !rest.starts_with(char::is_numeric));
        let dashed = || named.and(rest.trim_start().strip_prefix(['-', '–', '—']));
        marked.or(rest.strip_prefix([')', '．', '、', '：'])).or_else(dashed)
    }
    fn bulleted(line: &str, language: Locale) -> Option<&str> {
        let line = line.trim_start();
        let dotted = line.strip_prefix('・').filter(|_| language == Locale::Japanese);
        dotted.or_else(|| line.strip_prefix(['-', '*', '•'])?.strip_prefix(' '))
    }
    if reply.ending != Ending::Complete {
        return Err(Message::new("plan.cut-off"));
    }
    let indent =
        |line: &str| line[..line.len() - line.trim_start().len()].replace('\t', "    ").len();
    let listed =
        [numbered as fn(&str, Locale) -> Option<&str>, bulleted].into_iter().find_map(|item| {
            let item = |line| item(line, language);
            let outermost =
                reply.text.lines().filter(|line| item(*line).is_some()).map(indent).min()?;
            let lines =
                reply.text.lines().filter(|line| indent(line) <= outermost + 1).filter_map(item);
            let steps =
                lines.map(|text| text::excerpt(text.replace("**", "").trim(), STEP_CHARACTERS));
            Some(steps.filter(|text| !text.is_empty()).collect::<Vec<_>>())
        });
    match listed.unwrap_or_default() {
        steps if steps.is_empty() => Err(Message::new("plan.no-list")),
        steps if steps.len() > limit => {
            Err(Message::new("plan.too-long").with("count", steps.len()).with("limit", limit))
        }
        steps => Ok(steps),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps(text: &str) -> Result<String, String> {
        let found = steps_in(&Reply { text: text.into(), ..Reply::default() }, 3, Locale::English);
        found.map(|steps| steps.join("|")).map_err(|problem| problem.code)
    }

    #[test]
    fn a_plan_is_read_in_any_dress() {
        for text in [
            "Here is my plan:\n1. a\n2. b\nGood luck!",
            "1) a\r\n\r\n2) b\r\n",
            "(1) a\n(2) b",
            "**1.** a\n**2. b**",
            "### Step 1: a\n- detail\n### Step 2: b",
            "**Step 1**: a\nSTEP 2 - b",
            "1. a\n   1. detail\n\t2. detail\n2. b",
            " 9. a\n10. b",
            "- a\n  - detail\n* b",
            "１．a\n2、b",
            "1. a\n1.5 cups are enough\n3 - 1 is two\n2. b",
        ] {
            assert_eq!(steps(text), Ok("a|b".into()), "{text}");
        }
        assert_eq!(steps("Just do it."), Err("plan.no-list".into()));
        assert_eq!(steps("1.\n2."), Err("plan.no-list".into()));
        assert_eq!(steps("1. a\n2. b\n3. c\n4. d"), Err("plan.too-long".into()));
    }

    proptest::proptest! {
        #[test]
        fn any_reply_gives_steps_or_a_problem(text in r"(Step |[1２.)*#( \t\n•、é-]|\PC){0,40}") {
            assert!(steps(&text).ok().is_none_or(|steps| !steps.is_empty() && !steps.contains('\n')));
        }
    }
}
