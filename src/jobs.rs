//! The typed messages between the page and its worker, which holds whatever is heavy or could be
//! slow: the validator, the pattern engine and YAML.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::files::yaml;
use crate::recipe::Check;
use crate::record::Verdict;
use crate::text::Message;

#[derive(Serialize, Deserialize)]
pub enum Job {
    Check { answer: String, check: Check },
    Lint(Check),
    ReadYaml(String),
    WriteYaml(Value),
}

#[derive(Serialize, Deserialize)]
pub enum Done {
    Checked(Verdict),
    Linted,
    YamlRead(yaml::Document),
    YamlWritten(String),
    Refused(Message),
}

impl Job {
    /// Only the worker may call this, or the page would link all that it does.
    pub fn perform(self) -> Done {
        match self {
            Job::Check { answer, check } => Done::Checked(crate::checks::run(&answer, &check)),
            Job::Lint(check) => crate::checks::lint(&check).map_or(Done::Linted, Done::Refused),
            Job::ReadYaml(text) => yaml::read(&text).map_or_else(Done::Refused, Done::YamlRead),
            Job::WriteYaml(value) => Done::YamlWritten(yaml::write(&value)),
        }
    }

    pub fn deadline_seconds(&self) -> u32 {
        match self {
            Job::Check { .. } | Job::Lint(_) => 2,
            Job::ReadYaml(_) | Job::WriteYaml(_) => 60,
        }
    }
}
