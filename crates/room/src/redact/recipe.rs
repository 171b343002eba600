//! The recipe that an attendee's stage is drawn from. It says how the loop turns, and cannot be run.

use serde_json::{Value, json};

use reflexion_core::recipe::exercise::Exercise;
use reflexion_core::recipe::prompts::Prompt;
use reflexion_core::recipe::{
    Case, Check, CheckKind, Memory, Recipe, RoleSettings, Roles, Task, template,
};
use reflexion_core::record::Role;
use reflexion_core::text;

/// In characters, so that a header fits a message.
const LONGEST_TASK: usize = 8_000;
const LONGEST_NAME: usize = 100;

pub fn shown(recipe: &Recipe, task: &Task) -> Recipe {
    let role = |role: &RoleSettings| RoleSettings { human: role.human, ..Default::default() };
    let Roles { actor, reflector, judge, tester } = &recipe.roles;
    // Tags and comments may hold what the actor is never sent. The first call shows what it was.
    let prompt = if template::has_logic(&recipe.prompt) { "" } else { &task.prompt };
    Recipe {
        version: recipe.version,
        title: text::excerpt(&recipe.title, LONGEST_NAME),
        description: String::new(),
        system: String::new(),
        messages: Vec::new(),
        prompt: template::literal(&text::excerpt(prompt, LONGEST_TASK)),
        checks: task.visible.iter().map(visible).chain(task.hidden.iter().map(hidden)).collect(),
        language: recipe.language,
        strategy: recipe.strategy,
        actor: recipe.actor,
        show_last_attempt: recipe.show_last_attempt,
        backtrack: recipe.backtrack,
        structured_output: false,
        self_tests: recipe.self_tests,
        ask_for_hints: recipe.ask_for_hints,
        dials: recipe.dials,
        sources: Default::default(),
        memory: Memory { kind: recipe.memory.kind, size: recipe.memory.size, prompt: None },
        stop: recipe.stop.clone(),
        roles: Roles {
            actor: role(actor),
            reflector: role(reflector),
            judge: role(judge),
            tester: role(tester),
        },
        prompts: Default::default(),
        // The stage lists the hidden checks of an attendee's copy by their number alone.
        exercise: Some(Exercise {
            instructions: String::new(),
            locked: Vec::new(),
            goal: Default::default(),
            given: Some(json!({})),
            concealed: Vec::new(),
        }),
        cases: vec![Case::default()],
    }
}

fn visible(check: &Check) -> Check {
    Check {
        negated: check.negated,
        name: check.name.as_deref().map(|name| text::excerpt(name, LONGEST_NAME)),
        // The chart draws a judge's pass mark.
        threshold: check.threshold.filter(|_| check.kind.takes_rubric()),
        hidden: false,
        reveal: check.reveal,
        ..Check::new(check.kind, Value::Null)
    }
}

/// Its type is told only where the stage needs it to draw the answer: as code, or as a room.
fn hidden(check: &Check) -> Check {
    let is_evident = check.kind.takes_tests() || check.kind == CheckKind::Household;
    let kind = if is_evident { check.kind } else { CheckKind::Unsupported };
    Check { hidden: true, ..Check::new(kind, Value::Null) }
}

/// The roles whose prompt places a variable that the actor is not told, such as the answer.
pub fn tipped_off(recipe: &Recipe) -> Vec<Role> {
    // A variable that only a condition reads is not told.
    let wordings = recipe.wordings().into_iter().map(|(_, text)| text);
    let plain = wordings.filter(|text| !template::has_logic(text));
    let told: Vec<_> =
        plain.chain([recipe.template(Prompt::Actor)]).flat_map(template::placed).collect();
    let knows_more = |prompt: Prompt| {
        let mut placed = template::placed(recipe.template(prompt));
        placed.any(|name| !prompt.parts().contains(&name) && !told.contains(&name))
    };
    let roles = [
        (Role::Reflector, Prompt::Reflector),
        (Role::Memory, Prompt::Summary),
        (Role::Tester, Prompt::Tests),
    ];
    roles.into_iter().filter(|(_, prompt)| knows_more(*prompt)).map(|(role, _)| role).collect()
}
