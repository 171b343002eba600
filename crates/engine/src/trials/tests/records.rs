//! Reading back what the engine wrote, whole or damaged.

use super::*;

fn refusal(damage: impl Fn(&mut Value)) -> String {
    let mut document = json!(play(json!({}), &["x", "l", "AB"].map(Say)).0);
    damage(&mut document);
    Record::read(&document.to_string()).unwrap_err().to_string()
}

#[test]
fn a_newer_run_is_refused_before_anything_in_it_is_judged() {
    let refusal = refusal(|run| (run["version"], run["events"]) = (json!(2), json!("new shape")));
    assert!(refusal.starts_with("This run is version 2, from a newer"), "{refusal}");
}

#[test]
fn damage_is_named() {
    type Damage = fn(&mut Value);
    let cases: [(Damage, &str); 8] = [
        (|run| run["format"] = json!("other"), "is not a run"),
        (|run| run["version"] = json!("one"), "no format version"),
        (
            |run| drop(run["events"].as_array_mut().unwrap().remove(3)),
            "Event 3 is missing or out of place",
        ),
        (
            |run| run["events"][3]["path"] = json!("trial/9/attempt"),
            "Event 3 is missing or out of place",
        ),
        (|run| run["events"][0]["parent"] = json!(1), "Event 0 is missing or out of place"),
        (
            |run| run["events"][2]["type"] = json!("dance"),
            "Event 2 cannot be read: unknown variant `dance`",
        ),
        (|run| run["recipe"]["strategy"] = json!("hope"), "strategy: “hope” is not one of"),
        (|run| run["recipe"]["checks"] = json!([]), "Event 4 is missing or out of place"),
    ];
    for (damage, expected) in cases {
        assert!(refusal(damage).contains(expected), "{}", refusal(damage));
    }
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let text = reflexion_core::recipe::json::write(&play(json!({}), &[Say("AB")]).0);
    for end in 0..text.len() {
        assert_eq!(Record::read(&text[..end]).unwrap_err().code, "record.damaged");
    }
}

#[test]
fn big_integers_and_the_deepest_schema_survive() {
    let deep = (0..120).fold(json!(9007199254740993u64), |inner, _| json!({ "not": inner }));
    let recipe =
        json!({ "structured_output": true, "checks": [{ "type": "is-json", "value": deep }] });
    let (record, _) = play(recipe, &[Say("{}")]);
    let text = reflexion_core::recipe::json::write(&record);
    assert!(text.contains("9007199254740993"));
    assert_eq!(Record::read(&text).unwrap(), record);
}

/// Without the pitfalls, which steer nothing, and some of whose detectors are newer than a recording.
fn steps(events: &[Event]) -> Vec<(&Path, &Happening)> {
    let steps = events.iter().filter(|event| !matches!(event.what, Happening::Noticed { .. }));
    steps.map(|event| (&event.path, &event.what)).collect()
}

/// Each recording is taken up again before each of its calls, from what last came from outside.
#[test]
fn the_engine_still_does_what_the_bundled_recordings_show() {
    let examples = std::fs::read_dir("../../public/examples").unwrap();
    let folders = examples.map(|example| example.unwrap().path());
    let files = folders.flat_map(|it| ["recording.json", "retry.json"].map(|name| it.join(name)));
    let mut calls = 0;
    for file in files.filter(|file| file.exists()) {
        let recorded = Record::read(&std::fs::read_to_string(&file).unwrap()).unwrap();
        let mut kept = 0;
        for (at, Event { path, what, .. }) in recorded.events.iter().enumerate() {
            match what {
                Happening::CallFinished { .. }
                | Happening::TestsWritten { .. }
                | Happening::Checked { .. } => kept = at + 1,
                Happening::CallStarted { request, .. } => {
                    let (header, events) =
                        (recorded.header.clone(), recorded.events[..kept].into());
                    let world = Scripted::new(&[Interrupted("")]);
                    let again = world.run(Record { header, events }).events;
                    let (now, then) = (steps(&again), steps(&recorded.events[..at]));
                    assert_eq!(now[..then.len()], then, "{file:?}");
                    let asked = &world.requests.borrow()[0].messages;
                    assert_eq!((now[then.len()].0, asked), (path, &request.messages), "{file:?}");
                    calls += 1;
                }
                _ => {}
            }
        }
    }
    assert!(calls > 100, "only {calls} calls were found");
}
