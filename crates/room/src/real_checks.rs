//! The real checks, for tests that run the engine. No code is run.

use reflexion_core::recipe::{Check, Language, Vars};
use reflexion_core::record::Verdict;
use reflexion_core::text::Message;
use reflexion_engine::trials::Checker;
use reflexion_engine::trials::scripted::Scripted;

pub struct RealChecks;

impl Checker for RealChecks {
    async fn lint(&self, check: &Check) -> Option<Message> {
        reflexion_checks::lint(check)
    }

    async fn check(&self, answer: &str, check: &Check, _: &Vars) -> Verdict {
        reflexion_checks::run(answer, check)
    }

    async fn usable_tests(&self, reply: &str, language: Language) -> Result<Vec<String>, Message> {
        Scripted::default().usable_tests(reply, language).await
    }
}
