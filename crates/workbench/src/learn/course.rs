//! The chapters, their goals, and the right answers to their questions.

use reflexion_core::named;
use reflexion_core::recipe::Named;

/// How the key of all saved progress starts. Another format would take another `v`.
pub const STORAGE: &str = "learn.v1.";

named! {
    /// Its name is the last part of its address, and the first part of its words' codes.
    pub enum Chapter {
        Loop = "loop",
        Retry = "retry",
        Reflector = "reflector",
        Evaluator = "evaluator",
        Memory = "memory",
        Stop = "stop",
        Rubric = "rubric",
        Worth = "worth",
        Overfit = "overfit",
    }
}

named! {
    /// Something to do. Saved progress holds these names, so one is never given a new meaning.
    pub enum Goal {
        Watch = "loop.watch",
        WhatChanged = "loop.changed",
        Blind = "retry.blind",
        Told = "retry.told",
        Baseline = "retry.baseline",
        Lesson = "reflector.lesson",
        Fool = "evaluator.fool",
        Expose = "evaluator.expose",
        Window = "memory.window",
        Repeat = "memory.first",
        Oscillation = "memory.second",
        Thrifty = "stop.thrifty",
        Patient = "stop.patient",
        Criteria = "rubric.criteria",
        Improve = "rubric.improve",
        Loss = "worth.loss",
        Overtake = "worth.overtake",
        Critics = "worth.critics",
        Ours = "worth.ours",
        Predict = "overfit.predict",
        Suspect = "overfit.rule",
    }
}

impl Chapter {
    /// From 1.
    pub fn number(self) -> usize {
        self as usize + 1
    }

    pub fn next(self) -> Option<Self> {
        Self::ALL.get(self.number()).copied()
    }

    pub fn goals(self) -> impl Iterator<Item = Goal> {
        Goal::ALL.iter().copied().filter(move |goal| goal.chapter() == self.name())
    }

    pub fn hash(self) -> String {
        format!("#/learn/{}", self.name())
    }

    /// By its name or its number.
    pub fn at(hash: &str) -> Option<Self> {
        let last = hash.strip_prefix("#/learn/")?.trim_end_matches('/');
        let is_meant = |it: &Self| it.name() == last || it.number().to_string() == last;
        Self::ALL.iter().copied().find(is_meant)
    }
}

/// Choices with their own words: `<goal>.<choice>`, and the reply to each, `<goal>.<choice>-why`.
pub struct Question {
    pub choices: [&'static str; 3],
    pub right: &'static str,
}

impl Goal {
    fn chapter(self) -> &'static str {
        self.name().split('.').next().unwrap_or_default()
    }

    /// Where it is noted that this was reached. Each goal has an entry of its own, which is only
    /// ever set, so two tabs cannot undo each other's work.
    pub fn storage_key(self) -> String {
        format!("{STORAGE}{}", self.name())
    }

    pub fn question(self) -> Option<Question> {
        let (choices, right) = match self {
            Goal::WhatChanged => (["weights", "prompt", "checks"], "prompt"),
            Goal::Baseline => (["single", "retry", "feedback"], "feedback"),
            Goal::Critics => (["signal", "reflection", "noise"], "signal"),
            _ => return None,
        };
        Some(Question { choices, right })
    }
}
