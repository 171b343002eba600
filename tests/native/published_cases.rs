//! HumanEval and GSM8K, imported as they were published.

use std::path::Path;
use std::{env, fs};

use reflexion_checks as checks;
use reflexion_core::cases::Choices;
use reflexion_core::recipe::{CheckKind, Recipe, Task};
use reflexion_core::record::Outcome;
use reflexion_import::cases;
use serde_json::{Value, json};

/// Each line of the file, beside the task that it became.
fn import(file: &str, format: &str) -> Vec<(Value, Task)> {
    let shared = env::var("REFLEXION_SHARED").expect("REFLEXION_SHARED is set");
    let text = fs::read_to_string(Path::new(&shared).join("data").join(file)).unwrap();
    let reading = cases::read(text.as_bytes(), file, &Choices::default()).unwrap();
    assert_eq!(reading.format.to_string(), format);
    let recipe =
        json!({ "prompt": reading.prompt, "strategy": "single", "cases": reading.cases.unwrap() });
    let recipe = Recipe::read(&recipe).unwrap();
    let lines = text.lines().map(|line| serde_json::from_str(line).unwrap());
    lines.enumerate().map(|(index, line)| (line, recipe.task(index))).collect()
}

#[test]
#[ignore = "needs REFLEXION_SHARED, the folder of public test data"]
fn humaneval_problems_become_their_own_tests() {
    let problems = import("humaneval/problems-0-81.jsonl", "HumanEval");
    assert_eq!(problems.len(), 82);
    for (problem, task) in problems {
        let field = |name| problem[name].as_str().unwrap();
        let [check] = &task.hidden[..] else { panic!("{} has no check", field("task_id")) };
        assert_eq!(check.kind, CheckKind::PythonTests);
        assert_eq!(check.value, field("test"));
        assert_eq!(check.setup.as_deref(), Some(field("prompt")));
        assert_eq!(check.entry_point.as_deref(), Some(field("entry_point")));
        assert!(task.prompt.contains(field("prompt")));
        assert!(!task.prompt.contains(field("canonical_solution")));
    }
}

#[test]
#[ignore = "needs REFLEXION_SHARED, the folder of public test data"]
fn gsm8k_worked_answers_pass_and_others_fail() {
    let problems = import("gsm8k/test-first-50.jsonl", "GSM8K");
    assert_eq!(problems.len(), 50);
    for (problem, task) in problems {
        let answer = problem["answer"].as_str().unwrap();
        assert!(task.prompt.contains(problem["question"].as_str().unwrap()));
        assert!(!task.prompt.contains("####"));
        assert_eq!(checks::run(answer, &task.hidden[0]).outcome, Outcome::Passed);
        assert_eq!(checks::run(&format!("{answer}1"), &task.hidden[0]).outcome, Outcome::Failed);
    }
}
