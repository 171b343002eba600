//! The entries of an Improve's log. A prompt is named by its position in [`State::prompts`](super::State).

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Additions, Group, Mark, Tally};
use crate::named;
use crate::record::{Reply, Request, Role};
use crate::text::Message;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// Its position in the log, from 0.
    pub seq: usize,
    /// Milliseconds of running time.
    pub at: u32,
    #[serde(flatten)]
    pub what: Happening,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Happening {
    /// A request is about to leave, and counts against the cap whatever comes of it. The proposer's
    /// role is `reflector`.
    Sent {
        role: Role,
    },
    /// `reused`: the reply was saved by other work, and nothing was sent.
    Replied {
        role: Role,
        request: Arc<Request>,
        reply: Arc<Reply>,
        reused: bool,
    },
    Answered {
        prompt: usize,
        case: usize,
        mark: Arc<Mark>,
    },
    /// An error, which is no failure of the prompt's. `tried` is the prompt and the case, unless it
    /// was the proposer's. `outage`: the server may be at fault.
    Failed {
        tried: Option<(usize, usize)>,
        cause: Message,
        outage: bool,
    },
    /// A step begins with a group of failures. `near_miss` is an earlier rule for them that nearly
    /// worked, and that the proposer is shown with what it produced.
    Picked {
        group: Arc<Group>,
        near_miss: Option<String>,
    },
    /// The proposer's rule. It is empty if none could be found in the reply.
    Written {
        rule: String,
    },
    /// The rule is not tried, and that ends the step.
    Refused {
        why: Message,
    },
    /// A prompt is set against others. For any purpose but a rule just written, this begins a step.
    Began {
        purpose: Purpose,
        prompt: Additions,
        pairs: Vec<Pair>,
    },
    /// Ends the step. `clean`: a new rule mended all that it was tried on, and harmed nothing.
    Judged {
        decision: Decision,
        clean: bool,
    },
    /// The search is over, and the sealed part is opened.
    Concluded {
        stop: Stop,
    },
    Ended {
        ending: Arc<Ending>,
    },
    /// It cannot go on for now. Resuming tries again.
    Paused {
        cause: Message,
    },
    /// The person changed the prompt, which begins a step. `rule` is the one that they wrote, if any,
    /// and `max_calls` is the cap from here on.
    Edited {
        prompt: Additions,
        rule: Option<String>,
        pairs: Vec<Pair>,
        max_calls: u32,
    },
    /// The person asked for the sealed part again, after changing the prompt.
    Reopened {
        max_calls: u32,
    },
}

/// A case, and the prompt whose mark on it is to be beaten.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    pub case: usize,
    pub against: usize,
}

impl Pair {
    /// Each of `cases`, set against the recipe's own prompt.
    pub fn against_start(cases: &[usize]) -> Vec<Self> {
        cases.iter().map(|&case| Self { case, against: super::START }).collect()
    }
}

named! {
    /// What a step tries. A `Rule` is tried on a few learning cases, and all else on the choosing part.
    pub enum Purpose {
        Rule = "rule",
        /// The rules that were promising, together.
        Confirm = "confirm",
        /// Examples with the rules.
        Examples = "examples",
        ExamplesAlone = "examples-alone",
        /// The prompt without one of its rules or examples. If that is kept, the piece is gone.
        Prune = "prune",
        /// The person's change, which is kept whatever its score.
        Edit = "edit",
    }
}

named! {
    pub enum Decision {
        /// The rule passed its quick trial. It is in the prompt until a `Confirm` keeps or drops it.
        Promising = "promising",
        /// The rule changed the answers but did not mend them. It is shown back to the proposer.
        NearMiss = "near-miss",
        /// The step's prompt is now the prompt.
        Kept = "kept",
        Dropped = "dropped",
        /// The rule was not tried. The step's `refusal` says why.
        Refused = "refused",
        /// The person changed the prompt before it was through.
        Abandoned = "abandoned",
    }
}

named! {
    /// Why the search ended. With the first two, the prompt is unchanged.
    pub enum Stop {
        FewFailures = "few-failures",
        NothingHelped = "nothing-helped",
        /// Every case of the choosing part is solved.
        Perfect = "perfect",
        MaxCalls = "max-calls",
        /// Each group of failures has had its tries.
        NoIdeas = "no-ideas",
    }
}

impl Stop {
    /// A whole sentence.
    pub fn message(self) -> Message {
        Message::new(&format!("improve.stop.{}", crate::recipe::Named::name(self)))
    }
}

/// The old prompt and the new on the sealed part.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    /// The new one. If it is [`START`](super::START), it ran once and stands on both sides.
    pub prompt: usize,
    /// "`before` of `cases` → `after` of `cases`", with the cases fixed and broken.
    pub tally: Tally,
    /// Of an exact two-sided sign test, in which equal inputs count as one.
    pub p: f64,
    /// Sealed cases that are not counted, because of an error or because the cap was reached.
    pub left_out: usize,
    /// Those of them that the old prompt solved and the new one ended in errors on. They count in `p`.
    #[serde(default)]
    pub lost: usize,
    /// What the new prompt adds to each call, and whether that is an estimate.
    pub added_tokens: u64,
    pub estimated: bool,
    /// Some of these cases had been opened before, by this Improve or an earlier one.
    pub second_look: bool,
}
