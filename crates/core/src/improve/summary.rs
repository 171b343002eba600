//! What `reflexion.improve` resolves to. `docs/api.md` is its contract.

use serde_json::{Value, json};

use super::{Ending, Improvement};
use crate::recipe::Named;
use crate::text::Locale;

impl Improvement {
    pub fn summary(&self) -> Value {
        let (state, split) = (self.state(), &self.plan.outlook.split);
        let untested = Ending { p: 1.0, left_out: split.sealed.len(), ..Ending::default() };
        let ending = state.ending().unwrap_or(&untested);
        let stop = state.stop.filter(|_| state.pause.is_none());
        // Cases that are left out have a cause too.
        let error =
            state.pause.as_ref().or(state.last_error.as_ref().filter(|_| ending.left_out > 0));
        json!({
            "recipe": self.result(),
            "rules": state.prompt(state.kept).rules,
            "calls": state.calls,
            "stop": stop.map_or("error", Named::name),
            "error": error.map(|error| error.said_in(Locale::English)),
            "test": {
                "cases": ending.tally.cases,
                "before": ending.tally.before,
                "after": ending.tally.after,
                "p": ending.p,
            },
            "sealed": {
                "fixed": ending.tally.fixed,
                "broken": ending.tally.broken,
                "leftOut": ending.left_out,
                "secondLook": ending.second_look,
            },
            "addedTokens": ending.added_tokens,
            "split": {
                "learn": split.learn,
                "choose": split.choose,
                "sealed": split.sealed,
                "unused": split.unused,
            },
            "record": self,
        })
    }
}
