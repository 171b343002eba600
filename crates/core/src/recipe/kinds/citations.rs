//! `citations`. The verdict needs what a run retrieved, so `reflexion_checks::citations` gives it.

use super::kind::{Kind, Knows, Rule, Takes, Written};
use super::values;
use crate::text::Message;

pub struct Citations;

impl Kind for Citations {
    /// The titles that may be cited.
    type Wanted = Vec<String>;

    fn takes(&self) -> Takes {
        Takes::Titles
    }

    fn read(&self, Written { value, .. }: Written) -> Result<Vec<String>, Message> {
        // In a run, the engine fills in what was retrieved, which may be nothing.
        let is_open = value.is_null() || value.as_array().is_some_and(Vec::is_empty);
        if is_open { Ok(Vec::new()) } else { values::list(value) }
    }

    fn summary(&self, _: Vec<String>) -> Vec<String> {
        Vec::new()
    }

    fn rule(&self, titles: Vec<String>) -> Rule {
        Rule::Citations(titles)
    }

    fn knows(&self) -> Knows {
        Knows::ShapeIfBare
    }

    fn topic(&self) -> Option<&'static str> {
        Some("cite citation reference source title search 인용 출처 참고 引用 出典 参考")
    }
}
