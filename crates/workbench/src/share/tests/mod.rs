//! Links, locks and hand-ins, on runs of the real engine with scripted replies.

mod class_table;
mod exercises;
mod hand_ins;
mod links;
mod locks;

use serde_json::{Value, json};

use super::*;
use reflexion_core::recipe::Recipe;
use reflexion_core::recipe::exercise::Exercise;
use reflexion_core::record::Record;
use reflexion_engine::trials::scripted::{Say, play};

/// As its author wrote it. "yes" passes the visible check, and "yes please" the hidden one too.
fn authored() -> Value {
    json!({
        "title": "Manners",
        "prompt": "Answer {{who}}.",
        "checks": [
            { "type": "contains", "value": "yes" },
            { "type": "contains", "value": "{{word}}", "hidden": true },
        ],
        "strategy": "retry",
        "roles": { "reflector": { "prompt": "Reflect on {{attempt}}." } },
        "exercise": {
            "instructions": "Be polite.",
            "locked": ["checks", "stop", "reflector"],
            "goal": { "trials": 2 },
        },
        "cases": [
            { "vars": { "who": "Ada", "word": "thanks" } },
            { "vars": { "word": "please", "who": "Bo" } },
        ],
    })
}

fn handout() -> Value {
    Exercise::hand_out(&authored(), 1)
}

fn edited(mut document: Value, pointer: &str, value: Value) -> Value {
    reflexion_core::recipe::Place::at(pointer).set(&mut document, value);
    document
}

/// A run of `document` as it stands, whatever it did to its locks.
fn run_of(document: &Value, answers: &[&'static str]) -> Record {
    let mut free = document.clone();
    free["exercise"] = Value::Null;
    let mut run = play(free, &answers.iter().map(|text| Say(text)).collect::<Vec<_>>()).0;
    run.header.recipe = Recipe::read_leniently(document).0.resolved(0);
    run
}

/// Its run's id and its time both follow from `minute`.
fn hand_in(name: &str, sender: &str, minute: u32, answers: &[&'static str]) -> HandIn {
    let mut run = run_of(&handout(), answers);
    run.header.id = format!("run-{minute}");
    HandIn::new(name, sender.into(), format!("2026-01-01T10:{minute:02}:00.000Z"), run).unwrap()
}
