use super::*;
use crate::recipe::exercise::Exercise;
use crate::record::Speaker;

fn turn(role: &str, content: &str) -> Value {
    json!({ "role": role, "content": content })
}

fn said(task: &Task) -> Vec<String> {
    task.turns.iter().map(|turn| format!("{}: {}", turn.role.name(), turn.content)).collect()
}

#[test]
fn turns_are_filled_and_an_empty_one_is_left_out() {
    let messages =
        [turn("user", "Is {{x}} odd?\n"), turn("user", "{{none}}"), turn("assistant", "Yes")];
    let cases = json!([{ "vars": { "x": "{{none}}", "none": null } }]);
    let recipe = recipe(json!({ "messages": messages, "cases": cases }));
    assert_eq!(said(&recipe.task(0)), ["user: Is {{none}} odd?", "assistant: Yes"]);
    assert_eq!(serde_json::from_value::<Recipe>(json!(recipe)).unwrap(), recipe);
    assert!(!recipe.runs_like(0, &Recipe { messages: Vec::new(), ..recipe.resolved(0) }));
}

#[test]
fn a_conversation_is_turns_only_where_its_variable_stands_alone() {
    let parts = json!([{ "type": "text", "text": "a" }, { "type": "text", "text": "b" }]);
    let chat = json!([turn("developer", "S"), { "role": "user", "content": parts }]);
    let task = |extra: Value, chat: &Value| {
        let mut extra = extra;
        extra["cases"] = json!([{ "vars": { "chat": chat } }]);
        recipe(extra).task(0)
    };
    let whole = task(json!({ "prompt": " {{ chat }}\n" }), &chat);
    assert_eq!((said(&whole), &*whole.prompt), (vec!["system: S".to_owned()], "a\nb"));
    let before = task(json!({ "messages": [turn("user", "{{chat}}")] }), &chat);
    assert_eq!(said(&before), ["system: S", "user: a\nb"]);
    assert_eq!(task(json!({ "prompt": "Rate {{chat}}" }), &chat).prompt, format!("Rate {chat}"));

    // Text must not be able to pose as a system message, and people have roles too.
    for other in [json!(chat.to_string()), json!([{ "role": "cook", "content": "x" }]), json!([])] {
        assert_eq!(task(json!({ "prompt": "{{chat}}" }), &other).turns, []);
    }
    let alone = task(json!({ "prompt": "{{chat}}" }), &json!([turn("system", "S")]));
    assert_eq!(
        (alone.turns[0].role, alone.ends_in_turn, &*alone.prompt),
        (Speaker::System, true, "S")
    );
}

#[test]
fn mistakes_in_a_request_have_their_place_and_cause() {
    let params = |params: Value| json!({ "roles": { "judge": { "params": params } } });
    let image = json!([{ "role": "user", "content": [{ "type": "image_url" }] }]);
    let with_x = |mut extra: Value, x: Value| {
        extra["cases"] = json!([{ "vars": { "x": x } }]);
        extra
    };
    let tagged = json!({ "checks": [{ "type": "not-contains", "value": "{{ x | lower }}" }] });
    for (extra, expected) in [
        (json!({ "messages": [{ "content": "a" }] }), "messages[0].role: A turn needs a role"),
        (json!({ "messages": [turn("tool", "a")] }), "messages[0].role: “tool” is not one"),
        (
            json!({ "messages": [turn("user", "a\n{{b}}")] }),
            "messages[0].content: Line 2: The variable {{b}}",
        ),
        (json!({ "prompt": "{{ b | upper }}" }), "prompt: Line 1: The variable {{b}}"),
        (
            with_x(json!({ "prompt": "{{x.b}}" }), json!({ "a": 1 })),
            "prompt: The variable {{x}} has nothing at x.b",
        ),
        (
            with_x(json!({ "prompt": "{{x}}" }), image),
            "prompt: Message 1 of {{x}} holds “image_url”",
        ),
        (with_x(tagged, json!("A")), "checks[0].value: Filters, conditions and loops work in"),
        (
            params(json!({ "model": "m" })),
            "“model” has a setting of its own. Use roles.judge.model.",
        ),
        (params(json!({ "max_completion_tokens": 5 })), "Use roles.judge.max_tokens."),
        (params(json!({ "response_format": {} })), "Use structured_output."),
        (params(json!({ "stream": false })), "roles.judge.params.stream: “stream” cannot be set"),
        (params(json!({ "n": 2 })), "“n” cannot be set"),
        (params(json!({ "tools": [] })), "“tools” cannot be set"),
        (params(json!({ "apiKey": "SECRET" })), "“apiKey” could hold a key"),
        (
            params(json!({ "a": [{ "Base-URL": "SECRET" }] })),
            "params.a: “Base-URL” could hold a key",
        ),
        (params(json!({ "seed": "" })), "params.seed: Give this field a value"),
    ] {
        let found = problems(&document(extra)).join("\n");
        assert!(found.contains(expected) && !found.contains("SECRET"), "{found}");
    }
    let fine = json!({ "stop": ["\n"], "prompt_cache_key": "k", "reasoning": { "max_tokens": 9 } });
    assert_eq!(json!(recipe(params(fine.clone())).roles.judge.params), fine);
}

#[test]
fn the_variables_of_a_template_are_those_that_it_does_not_make_itself() {
    let vars = json!({ "n": 1, "user": {}, "first-name": "", "tone": "" });
    for (text, expected) in [
        ("{% for a, b in rows if a %}{{a.x}}{{loop.index}}{{c}}{% endfor %}{{a}}", "rows? c? a"),
        (
            "{{ user.name | default(other) }} {{ first-name | trim }} {{ n-1 | abs }}",
            "user.name? other? first-name n",
        ),
        ("{% set x = x | trim %}{{x}} {{ y.split(z) | join(attribute='k') }}", "x y z"),
        ("{% if n is odd %}{% set tone = 1 %}{% endif %}{{tone}}", "n? tone?"),
        ("{# {{a}} #}{% raw %}{{b}}{% endraw %}{{ '{{c}}' }}{{ range(3) }}", ""),
    ] {
        let uses = template::uses(text, vars.as_object().unwrap());
        let names =
            uses.iter().map(|it| format!("{}{}", it.name, if it.is_required { "" } else { "?" }));
        assert_eq!(names.collect::<Vec<_>>().join(" "), expected, "{text}");
    }
}

#[test]
fn a_path_reaches_into_a_variable_in_a_check_too() {
    let vars = json!({ "o": { "items": [{ "id": 7 }] }, "cell": "{\"a\": 1}", "o.id": "own" });
    let checks = json!([{ "type": "contains", "value": "{{o.items.0.id}}" }]);
    let prompt = "{{o.items.length}} {{cell.a}} {{o.id}}";
    let task =
        recipe(json!({ "prompt": prompt, "checks": checks, "cases": [{ "vars": vars }] })).task(0);
    assert_eq!((&*task.prompt, &task.visible[0].value), ("1 1 own", &json!("7")));
}

#[test]
fn an_exercise_holds_turns_and_fields_to_its_locks() {
    let case = json!({ "vars": { "word": "w" }, "checks": [{ "type": "equals", "value": "{{word}}", "hidden": true }] });
    let handout = |locked: Value| {
        let exercise = json!({ "instructions": "Go", "locked": locked });
        Exercise::hand_out(&document(json!({ "exercise": exercise, "cases": [case] })), 0)
    };
    let peek = json!([turn("user", "{% if true %}{{ word | upper }}{% endif %}")]);
    for (locked, pointer, value, expected) in [
        (
            json!(["prompt", "system"]),
            "/messages",
            json!([turn("user", "a")]),
            "messages exercise.changed",
        ),
        (json!(["prompt"]), "/messages", json!([turn("user", "a")]), "messages exercise.changed"),
        (
            json!(["actor"]),
            "/roles/actor/params",
            json!({ "seed": 1 }),
            "roles.actor.params exercise.changed",
        ),
        (
            json!([]),
            "/roles/judge/params",
            json!({ "seed": 1 }),
            "roles.judge.params exercise.changed",
        ),
        (json!([]), "/messages", peek, "messages[0].content exercise.concealed-variable"),
    ] {
        let mut edited = handout(locked);
        Place::at(pointer).set(&mut edited, value);
        let found = Recipe::read(&edited).unwrap_err();
        let found: Vec<_> =
            found.iter().map(|it| format!("{} {}", it.place, it.message.code)).collect();
        assert_eq!(found, [expected]);
    }
}
