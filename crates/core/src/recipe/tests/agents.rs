use super::*;

fn household(value: Value) -> Value {
    json!({ "actor": "react", "checks": [{ "type": "household", "value": value }] })
}

fn searching(sources: Value) -> Value {
    json!({ "actor": "react", "sources": sources })
}

#[test]
fn each_mistake_in_an_agents_keys_is_reported_once_with_its_place() {
    let article = |title: &str| json!({ "title": title, "text": "x" });
    let many: Vec<_> = (0..=Sources::MAX_DOCUMENTS).map(|n| article(&n.to_string())).collect();
    let large = json!({ "title": "a", "text": "x".repeat(Sources::MAX_BYTES) });
    let check = |check: Value| json!({ "checks": [check] });
    let room = json!({ "type": "household" });
    for (extra, place, words) in [
        (json!({ "max_steps": 31 }), "max_steps", "1 to 30"),
        (json!({ "rounds": 0 }), "rounds", "1 to 5"),
        (json!({ "word_limit": 9 }), "word_limit", "from 10"),
        (json!({ "step_trials": 1.5 }), "step_trials", "1 to 5"),
        (json!({ "children": "many" }), "children", "1 to 10"),
        (json!({ "prompts": { "reakt": "x" } }), "prompts.reakt", "“react”"),
        (
            json!({ "actor": "planner", "prompts": { "step": "{{stap}}" } }),
            "prompts.step",
            "{{step}}",
        ),
        (searching(json!("wikipedia")), "sources", "kind"),
        (searching(json!({ "kind": "web" })), "sources.kind", "bundled, own or wikipedia"),
        (searching(json!({ "language": "a.test/" })), "sources.language", "language code"),
        (searching(json!({ "kind": "own" })), "sources.documents", "at least one"),
        (searching(json!({ "documents": many })), "sources.documents", "limit is 2"),
        (searching(json!({ "documents": [large] })), "sources.documents", "2 MB"),
        (
            searching(json!({ "documents": [{ "title": "a" }] })),
            "sources.documents[0].text",
            "some text",
        ),
        (
            searching(json!({ "documents": [article("a"), article("A")] })),
            "sources.documents[1].title",
            "Two",
        ),
        (searching(json!({ "given": "{{titles}}" })), "sources.given", "{{titles}}"),
        (searching(json!({ "given": "a;".repeat(11) })), "sources.given", "At most 10"),
        (household(json!(3)), "checks[0].value", "seed"),
        (household(json!({ "sead": 1 })), "checks[0].value", "“seed”"),
        (household(json!({ "seed": -1 })), "checks[0].value", "seed"),
        (household(json!({ "task": "heet" })), "checks[0].value", "“heat”"),
        (household(json!({ "places": 3 })), "checks[0].value", "4 to 10"),
        (household(json!({ "actions": 51 })), "checks[0].value", "1 to 50"),
        (household(json!({ "hints": "yes" })), "checks[0].value", "true or false"),
        (check(room.clone()), "checks[0].type", "Only the ReAct actor"),
        (json!({ "actor": "react", "checks": [room, room] }), "checks[1].type", "only one"),
        (check(json!({ "type": "citations" })), "checks[0].type", "has no sources to cite"),
        (
            check(json!({ "type": "no-repeats", "grounded": true })),
            "checks[0].grounded",
            "llm-rubric",
        ),
        (check(json!({ "type": "human", "reveal": false })), "checks[0].reveal", "hide the check"),
        (
            check(json!({ "type": "no-repeats", "reveal": "no" })),
            "checks[0].reveal",
            "true or false",
        ),
    ] {
        let found = problems(&document(extra));
        let fits = |one: &String| one.starts_with(&format!("{place}: ")) && one.contains(words);
        assert!(matches!(&found[..], [one] if fits(one)), "{place}, {words}: {found:?}");
    }
}

#[test]
fn a_resolved_recipe_writes_out_what_its_actor_reads_and_no_more() {
    for (extra, dials, prompts) in [
        (json!({ "rounds": 3, "sources": { "kind": "wikipedia" } }), json!({}), ""),
        (json!({ "actor": "react" }), json!({ "max_steps": 6 }), "react"),
        (household(Value::Null), json!({}), "household"),
        (
            json!({ "actor": "researcher" }),
            json!({ "rounds": 2, "word_limit": 250 }),
            "draft revision",
        ),
        (
            json!({ "actor": "planner" }),
            json!({ "max_steps": 6, "step_trials": 2 }),
            "plan step whole",
        ),
        (json!({ "strategy": "tree-search", "children": 3 }), json!({ "children": 3 }), ""),
    ] {
        let resolved = recipe(extra).resolved(0);
        assert_eq!(json!(resolved.dials), dials);
        assert_eq!(resolved.prompts.keys().cloned().collect::<Vec<_>>().join(" "), prompts);
        assert_eq!(resolved.sources, Sources::default());
        assert_eq!(Recipe::read(&json!(resolved)).unwrap(), resolved);
    }
}

#[test]
fn a_household_task_has_defaults_and_takes_variables() {
    let usual = Chore { seed: 1, kind: ChoreKind::Examine, places: 8, actions: 30, hints: false };
    assert_eq!(recipe(household(Value::Null)).task(0).own_venue(), Some(Venue::Household(usual)));
    let mut extra = household(json!({ "seed": "{{seed}}", "hints": "{{easy}}" }));
    extra["cases"] = json!([{ "vars": { "seed": 9, "easy": true } }]);
    let expected = Chore { seed: 9, kind: ChoreKind::Heat, hints: true, ..usual };
    assert_eq!(recipe(extra).task(0).own_venue(), Some(Venue::Household(expected)));
}
