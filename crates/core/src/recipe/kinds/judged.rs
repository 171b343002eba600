//! `llm-rubric` and `human`. The verdict is a judge's or a person's, so the engine asks for it.

use super::kind::{Key, Kind, Knows, Rule, Takes, Written};
use super::values;
use crate::recipe::rubric::Rubric;
use crate::text::{self, Message};

pub enum Judged {
    ByModel,
    ByPerson,
}

impl Kind for Judged {
    type Wanted = Rubric;

    fn takes(&self) -> Takes {
        Takes::Rubric
    }

    fn keys(&self) -> &'static [Key] {
        match self {
            Self::ByModel => &[Key::Threshold, Key::Scale, Key::Grounded],
            Self::ByPerson => &[Key::Threshold, Key::Scale],
        }
    }

    /// A person says only what they want the model to read.
    fn can_withhold(&self) -> bool {
        matches!(self, Self::ByModel)
    }

    fn read(&self, check: Written) -> Result<Rubric, Message> {
        match self {
            // A person needs no rubric to say yes or no.
            Self::ByPerson if check.value.is_null() => Ok(Rubric::Text(String::new())),
            _ => Rubric::read(check.value),
        }
    }

    fn summary(&self, rubric: Rubric) -> Vec<String> {
        vec![match rubric {
            Rubric::Text(text) => values::first_line(&text),
            Rubric::Criteria(criteria) => {
                let names: Vec<_> = criteria.into_iter().map(|criterion| criterion.name).collect();
                values::series(text::all_of(&names))
            }
        }]
    }

    fn rule(&self, rubric: Rubric) -> Rule {
        match self {
            Self::ByModel => Rule::Judge(rubric),
            Self::ByPerson => Rule::Human(rubric),
        }
    }

    fn knows(&self) -> Knows {
        match self {
            Self::ByModel => Knows::Part,
            Self::ByPerson => Knows::ShapeIfBare,
        }
    }

    /// The review has the words.
    fn topic(&self) -> Option<&'static str> {
        Some("")
    }
}
