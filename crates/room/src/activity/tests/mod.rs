//! Activities, played on the real engine and the real checks with scripted replies.

mod bundled;
mod entries;
mod own;
mod world;

use futures::executor::block_on;
use serde_json::{Value, json};

use super::{Activity, Entry, Judged, Step};
use reflexion_core::record::Record;
use reflexion_core::text::{Arg, Message};
use reflexion_engine::trials::scripted::{Scripted, Turn, with};
use world::Classroom;

/// What only the hidden check of [`exercise`] knows.
const SECRET: &str = "marzipan";

async fn fetch(path: &str) -> Result<String, Message> {
    let file = format!("{}/../../public/{path}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(file).map_err(|_| Message::new("no such file"))
}

fn bundled(id: &str) -> Activity {
    block_on(super::load(id, fetch)).unwrap()
}

/// A teacher's exercise with nothing locked, and `changes` laid over it.
fn document(changes: Value) -> Value {
    let base = json!({
        "title": "Invitation",
        "prompt": "Answer {{who}}.",
        "checks": [
            { "type": "contains", "value": "Yes" },
            { "type": "icontains", "name": "Hush", "value": "{{word}}", "hidden": true },
        ],
        "cases": [{ "vars": { "who": "Bo", "word": SECRET } }],
        "exercise": { "instructions": "Accept." },
    });
    with(base, changes)
}

fn exercise(changes: Value) -> Activity {
    Activity::of_exercise(&document(changes), 0).unwrap()
}

/// The `exercise` key that leaves only these parts open.
fn opening(open: &[&str]) -> Value {
    let all = ["prompt", "system", "checks", "strategy", "memory", "stop", "actor", "reflector"];
    let locked = Vec::from_iter(all.into_iter().filter(|part| !open.contains(part)));
    json!({ "instructions": "Accept.", "locked": locked })
}

fn entry(fields: &[(&str, &str)]) -> Entry {
    fields.iter().map(|(key, text)| (key.to_string(), text.to_string())).collect()
}

/// The code of why `entry` is refused, without its field's name. Empty if it is admitted.
fn refusal(activity: &Activity, entry: &Entry) -> String {
    let Err(message) = activity.admit(entry) else { return String::new() };
    match message.args.get("problem") {
        Some(Arg::Message(problem)) => problem.code.clone(),
        _ => message.code,
    }
}

struct Played {
    judged: Judged,
    runs: Vec<Record>,
    model: Scripted,
}

/// A whole turn, as the host takes it. It must use every reply, and no more than it was admitted for.
#[track_caller]
fn play(activity: &Activity, entry: &Entry, replies: &[Turn]) -> Played {
    let most = activity.admit(entry).unwrap();
    let world = Classroom { model: Scripted::new(replies), advice: activity.advice(entry) };
    let mut runs = Vec::new();
    let judged = loop {
        match activity.next(entry, &runs, Default::default()).unwrap() {
            Step::Run(record) => runs.push(world.run(*record).verified().unwrap()),
            Step::Done(judged) => break judged,
        }
    };
    assert_eq!(world.model.turns.borrow().len(), 0, "calls that were never made");
    assert!(replies.len() as u32 <= most && most <= activity.most_calls());
    Played { judged, runs, model: world.model }
}
