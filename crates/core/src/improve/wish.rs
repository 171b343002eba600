//! The person steps in.

use super::*;
use crate::text::Message;

/// Characters in a rule of the person's.
const LONGEST: usize = 1000;

/// A rule is named by its position in the prompt so far, which is [`State::working`]. Each change
/// is scored on the choosing part when the Improve is next run, and is kept whatever its score.
#[derive(Clone, Debug, PartialEq)]
pub enum Wish {
    Add(String),
    Reword(usize, String),
    Drop(usize),
    LeaveOutExamples,
    /// After an ending, runs the changed prompt on the sealed part, which is a second look. For the
    /// same prompt it runs the cases that were left out, which is not.
    TestAgain,
}

impl Improvement {
    /// The most calls that `wish` can take, or why it cannot be had. Where the cap has no room for
    /// them, [`Self::grant`] raises it, so the person is to be told first.
    pub fn calls_for(&self, wish: &Wish) -> Result<u32, Message> {
        self.weigh(wish).map(|(_, calls)| calls)
    }

    /// Appends `wish` to the log. An error changes nothing.
    pub fn grant(&mut self, wish: &Wish) -> Result<(), Message> {
        let (what, _) = self.weigh(wish)?;
        let at = self.events.last().map_or(0, |event| event.at);
        self.events.push(Event { seq: self.events.len(), at, what });
        Ok(())
    }

    fn weigh(&self, wish: &Wish) -> Result<(Happening, u32), Message> {
        let (state, outlook) = (self.state(), &self.plan.outlook);
        let calls_on = |prompts: [usize; 2], cases: &[usize]| {
            let lacks =
                |prompt| cases.iter().filter(|it| state.mark(prompt, **it).is_none()).count();
            let distinct = if prompts[0] == prompts[1] { 1 } else { 2 };
            prompts.into_iter().take(distinct).map(lacks).sum::<usize>() as u32 * outlook.case_calls
        };
        if state.is_testing {
            return Err(Message::new("improve.wish.testing"));
        }
        if *wish == Wish::TestAgain {
            let is_tested =
                state.ending().is_some_and(|it| it.prompt == state.kept && it.left_out == 0);
            if !state.is_finished() || is_tested {
                return Err(Message::new("improve.wish.tested"));
            }
            let calls = calls_on([START, state.kept], &outlook.split.sealed);
            let max_calls = state.max_calls.max(state.calls + calls);
            return Ok((Happening::Reopened { max_calls }, calls));
        }

        let (prompt, rule) = changed(state.prompt(state.working), wish)?;
        if !prompt.is_inert_in(&self.plan.read_recipe()) {
            return Err(Message::new("improve.refused.template"));
        }
        let cases = outlook.split.distinct(&outlook.split.choose);
        let scored = state.position(&state.scored_part(&prompt, rule.as_deref()));
        let calls = calls_on([state.kept, scored.unwrap_or(usize::MAX)], &cases);
        let set_aside = if state.stop.is_none() { outlook.sealed_calls } else { 0 };
        let max_calls = state.max_calls.max(state.calls + calls + set_aside);
        let pairs = cases.into_iter().map(|case| Pair { case, against: state.kept }).collect();
        Ok((Happening::Edited { prompt, rule, pairs, max_calls }, calls))
    }
}

/// With the rule that the person wrote.
fn changed(old: &Additions, wish: &Wish) -> Result<(Additions, Option<String>), Message> {
    let (mut new, count) = (old.clone(), old.rules.len());
    let (gone, text) = match wish {
        Wish::Add(text) => (count..count, Some(text)),
        Wish::Reword(at, text) if *at < count => (*at..at + 1, Some(text)),
        Wish::Drop(at) if *at < count => (*at..at + 1, None),
        Wish::LeaveOutExamples if !old.examples.is_empty() => {
            new.examples.clear();
            (0..0, None)
        }
        _ => return Err(Message::new("improve.wish.gone")),
    };
    let rule = text.map(|text| Vec::from_iter(text.split_whitespace()).join(" "));
    match &rule {
        Some(rule) if rule.is_empty() => return Err(Message::new("improve.wish.empty")),
        Some(rule) if old.rules.contains(rule) => return Err(Message::new("improve.wish.twice")),
        Some(rule) if rule.chars().count() > LONGEST => {
            return Err(Message::new("improve.wish.too-long").with("limit", LONGEST));
        }
        _ => drop(new.rules.splice(gone, rule.clone())),
    }
    Ok((new, rule))
}
