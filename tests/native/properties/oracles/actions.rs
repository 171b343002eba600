//! Actions, commands, plans, drafts and verdicts, as the engine reads them in a run.
//!
//! The first byte chooses the recipe. The rest is the replies, with a zero byte between them.

use reflexion_core::recipe::Recipe;
use serde_json::{Value, json};

use super::{bundled, runs};

/// Replies that get somewhere, for the readers that a recording may not reach.
pub const USABLE: &[&str] = &[
    "Thought: Look.\nAction: Search[pier]",
    "Action: Lookup[the]",
    "Action: Finish[yes]",
    "Action: go to shelf 1",
    "Action: take the egg from fridge",
    "look",
    "1. Think\n2. Answer",
    r#"{"score": 0.2, "reason": "Vague."}"#,
    r#"{"score": 1, "pass": true}"#,
    r#"{"criteria": [{"name": "tone", "score": 0.4, "reason": "Flat."}], "feedback": "More."}"#,
    r#"{"answer": "yes", "missing": "a", "superfluous": "b", "queries": ["pier"]}"#,
    r#"@{"answer": "yes [1]", "missing": "", "superfluous": "", "queries": ["x"], "references": ["Pier"]}"#,
    "assert f(1) == 1",
    "Final answer: yes",
];

/// One for each kind of attempt.
pub fn tasks() -> Vec<Value> {
    let wants = json!({ "type": "contains", "value": "yes" });
    let judge = json!({ "type": "llm-rubric", "value": ["tone", "facts"] });
    let grounded = json!({ "type": "llm-rubric", "value": "True?", "grounded": true });
    let chore = json!({ "type": "household", "value": { "actions": 8 } });
    let own = json!({ "documents": [{ "title": "Pier", "text": "The pier is old. The end." }] });
    let mut all = vec![
        json!({ "actor": "direct", "checks": [wants], "self_tests": "python" }),
        json!({ "actor": "chain-of-thought", "checks": [judge] }),
        json!({ "actor": "direct", "checks": [grounded], "sources": own }),
        json!({ "actor": "react", "checks": [wants], "sources": own }),
        json!({ "actor": "react", "checks": [wants], "sources": { "kind": "wikipedia" } }),
        json!({ "actor": "react", "checks": [chore] }),
        json!({ "actor": "researcher", "checks": [wants], "sources": own }),
        json!({ "actor": "planner", "checks": [wants], "max_steps": 2 }),
    ];
    for task in &mut all {
        task["prompt"] = "Do it.".into();
        let hidden = json!({ "type": "contains", "value": "{{secret}}", "hidden": true });
        task["cases"] = json!([{ "vars": { "secret": runs::SECRET }, "checks": [hidden] }]);
    }
    all
}

pub fn seeds() -> Vec<Vec<u8>> {
    let mut scripts: Vec<_> = bundled::records().iter().map(bundled::replies_of).collect();
    scripts.iter_mut().for_each(|script| script.truncate(4));
    scripts.extend(USABLE.windows(3).map(|some| some.iter().map(|it| it.to_string()).collect()));
    let seed =
        |task: usize, script: &Vec<String>| [&[task as u8], script.join("\0").as_bytes()].concat();
    (0..tasks().len()).flat_map(|task| scripts.iter().map(move |it| seed(task, it))).collect()
}

pub fn check(bytes: &[u8]) {
    thread_local! {
        static RECIPES: Vec<Recipe> = tasks().iter().map(|it| Recipe::read(it).unwrap()).collect();
    }
    let Some((task, rest)) = bytes.split_first() else { return };
    let mut recipe = RECIPES.with(|all| all[usize::from(*task) % all.len()].clone());
    recipe.stop.max_trials = 2;
    runs::check_engine(
        &recipe,
        String::from_utf8_lossy(rest).split('\0').map(String::from).collect(),
    );
}
