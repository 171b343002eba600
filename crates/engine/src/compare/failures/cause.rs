//! What failures have in common when one change to the prompt might mend them all.

use std::rc::Rc;

use reflexion_core::named;
use reflexion_core::recipe::Named;
use reflexion_core::text::{Arg, Message};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cause {
    /// `None` if no check saw an answer.
    pub check: Option<Source>,
    /// A path in the JSON, a rubric's criterion, or a text or a test that every case has.
    pub field: Option<Rc<str>>,
    pub kind: Kind,
}

/// A check, as far as it is the same from case to case.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    /// With its `not-`.
    pub type_name: Rc<str>,
    pub name: Option<Rc<str>>,
    pub hidden: bool,
    /// Its position among the recipe's checks, unless it is a case's own.
    pub shared: Option<usize>,
}

named! {
    #[derive(Hash)]
    pub enum Kind {
        Wrong = "wrong",
        Missing = "missing",
        Unwanted = "unwanted",
        Unreadable = "unreadable",
        Wrapped = "wrapped",
        TooLong = "too-long",
        TooShort = "too-short",
        Crashed = "crashed",
        LowScore = "low-score",
        CutOff = "cut-off",
        NoAnswer = "no-answer",
        Unchecked = "unchecked",
    }
}

/// By how a finding's code starts. The first that fits counts.
const KINDS: [(Kind, &str); 8] = [
    (Kind::Wrapped, "check.json.fence check.json.text-"),
    (Kind::Unreadable, "check.json."),
    (
        Kind::Missing,
        "check.field.missing check.schema.required check.contains check.number.none \
         check.number.absent code.none code.missing",
    ),
    (Kind::Unwanted, "check.not. check.schema.forbidden check.no-repeats code.not. judge.too-high"),
    (Kind::TooLong, "check.count.at-most check.schema.max-length check.schema.max-items"),
    (Kind::TooShort, "check.count.at-least check.schema.min-length check.schema.min-items"),
    (Kind::Crashed, "code.syntax code.raised code.test.raised code.test.stopped code.stop."),
    (Kind::LowScore, "judge.too-low judge.criterion-low code.script.zero code.script.below"),
];

impl Cause {
    /// It stays the same while the experiment runs, and in every language.
    pub fn key(&self) -> String {
        let check = self.check.as_ref();
        let check = check.map(|it| (&*it.type_name, it.name.as_deref(), it.hidden, it.shared));
        serde_json::json!([check, self.field.as_deref(), self.kind.name()]).to_string()
    }
}

impl Kind {
    pub(super) fn of(finding: &Message) -> Self {
        // These two only add a remark to the finding inside them.
        let inner = ["problem", "what"].into_iter().find_map(|name| finding.args.get(name));
        let code = match inner {
            Some(Arg::Message(inner)) => &inner.code,
            _ => &finding.code,
        };
        let fits = |(_, starts): &&(Kind, &str)| starts.split(' ').any(|it| code.starts_with(it));
        KINDS.iter().find(fits).map_or(Kind::Wrong, |(kind, _)| *kind)
    }
}
