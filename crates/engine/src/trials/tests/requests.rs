//! Turns, further fields and templates with tags, as they reach the model.

use super::every_actor::{online, scenarios};
use super::*;
use reflexion_core::recipe::Named;

fn turn(role: &str, content: &str) -> Value {
    json!({ "role": role, "content": content })
}

fn lines(world: &Scripted, index: usize) -> Vec<String> {
    let line = |it: &ChatMessage| format!("{}: {}", it.role.name(), it.content);
    world.requests.borrow()[index].messages.iter().map(line).collect()
}

#[test]
fn every_call_of_every_actor_has_the_turns_and_each_role_its_own_fields() {
    for (mut recipe, turns) in scenarios() {
        recipe["system"] = "{{ 's' | upper }}".into();
        recipe["messages"] = json!([turn("user", "{{ 'q' | upper }}"), turn("assistant", "R")]);
        recipe["roles"] = json!({
            "actor": { "params": { "of": "actor" } },
            "reflector": { "params": { "of": "reflector" } },
            "judge": { "params": { "of": "judge" } },
        });
        let world = online(&turns);
        let record = world.run(unstarted(recipe.clone()));
        assert_eq!(world.turns.borrow().len(), 0, "{recipe}");
        let roles = record.events.iter().filter_map(|event| match &event.what {
            Happening::CallStarted { role, .. } => Some(role.name()),
            _ => None,
        });
        for (index, role) in roles.enumerate() {
            assert_eq!(world.requests.borrow()[index].params["of"], role, "{recipe}");
            match role {
                "actor" => {
                    assert_eq!(lines(&world, index)[..3], ["system: S", "user: Q", "assistant: R"])
                }
                _ => {
                    assert_holds(&world.conversation(index), &["User: Q\nAssistant: R"], &["upper"])
                }
            }
        }
    }
}

#[test]
fn a_cases_conversation_is_sent_as_it_is_and_the_loop_adds_to_its_end() {
    let run = |chat: Value| {
        let recipe = json!({ "prompt": "{{input}}", "cases": [{ "vars": { "input": chat } }] });
        play(recipe, &[Say("A"), Say("Add B."), Say("AB")]).1
    };
    let world = run(json!([turn("system", "{{input}}"), turn("user", "TASK")]));
    assert_eq!(lines(&world, 0), ["system: {{input}}", "user: TASK"]);
    assert_eq!(lines(&world, 2).len(), 2);
    assert_holds(&world.prompt(2), &["TASK", "Add B."], &[]);

    let world = run(json!([turn("system", "TASK")]));
    assert_eq!(lines(&world, 0), ["system: TASK"]);
    assert_holds(&world.prompt(1), &["TASK"], &[]);
    assert_eq!(lines(&world, 2)[0], "system: TASK");
    assert_holds(&world.prompt(2), &["Add B."], &["TASK"]);
}

#[test]
fn a_template_that_cannot_be_filled_ends_the_run_before_any_call() {
    let (record, _) = play(json!({ "prompt": "Go.\n{% if true %}{{ gone }}{% endif %}" }), &[]);
    let said = record.state().error().unwrap().to_string();
    assert!(said.starts_with("prompt: Line 2: gone has no value."), "{said}");
}

#[test]
fn the_page_reads_a_filled_prompt_from_the_log() {
    let recipe = json!({ "prompt": "{{ 'task' | upper }}", "actor": "chain-of-thought" });
    assert_eq!(play(recipe, &[Say("Final answer: AB")]).0.task().prompt, "TASK");
}

#[test]
fn a_run_from_before_there_were_tags_goes_on_with_its_own_text() {
    let text = "Explain {{ a | b }}";
    let recipe = json!({ "prompt": text.replace("{{", "\\{{") });
    let (mut record, _) = play(recipe, &[Say("A"), Say("l"), Say("AB")]);
    record.header.recipe.prompt = text.into();
    let second = record.events.iter().position(|event| event.path.trial() == Some(2)).unwrap();
    let mut unfinished = record.clone();
    unfinished.events.truncate(second);
    let world = Scripted::new(&[Say("AB")]);
    assert_eq!(world.run(unfinished).state().stop(), Some(StopReason::Passed));
    assert_holds(&world.prompt(0), &[text], &[]);
}
