mod finding;
mod verdicts;

use serde_json::{Value, json};

use super::*;
use reflexion_core::recipe::read_checks;

/// `'''` stands for a fence.
fn fenced(text: &str) -> String {
    text.replace("'''", "```")
}

fn check(fields: Value) -> Check {
    read_checks(&json!([fields])).unwrap().remove(0)
}

fn errand_of(step: Step) -> Errand {
    let Step::Sandbox(errand) = step else { panic!("the sandbox was not asked") };
    errand
}

fn order_of(step: Step) -> Value {
    serde_json::from_str(&errand_of(step).order).unwrap()
}

fn verdict_of(step: Step) -> Verdict {
    let Step::Verdict(verdict) = step else { panic!("there is no verdict") };
    verdict
}
