use super::*;
use crate::files::stored::Listing;
use crate::share::locks::*;
use reflexion_core::recipe::edits;
use reflexion_import::yaml;

fn mistakes(document: &Value) -> Vec<String> {
    let problems = Recipe::read_leniently(document).1;
    problems.iter().map(|it| format!("{} {}", it.place, it.message.code)).collect()
}

#[test]
fn a_handout_is_the_case_on_show_and_runs_as_the_authors_does() {
    let (own, theirs) = (Recipe::read(&authored()).unwrap(), Recipe::read(&handout()).unwrap());
    assert_eq!((theirs.cases.len(), theirs.task(0)), (1, own.task(1)));
    assert_eq!(
        (own.handout(), &theirs.handout().unwrap().concealed[..]),
        (None, &["word".into()][..])
    );
    assert_eq!(Exercise::hand_out(&handout(), 0), handout());
    assert_eq!(mistakes(&yaml::read(&yaml::write(&handout())).unwrap().value), [""; 0]);
}

#[test]
fn mistakes_in_an_exercise_have_their_places() {
    let wrong = json!({ "locked": ["promt"], "goal": { "trials": 0, "minutes": 3 } });
    assert_eq!(
        mistakes(&edited(authored(), "/exercise", wrong))
            .iter()
            .map(|it| it.split(' ').next().unwrap())
            .collect::<Vec<_>>(),
        ["exercise.locked[0]", "exercise.goal.minutes", "exercise.goal.trials"]
    );
}

#[test]
fn a_locked_field_is_held_in_edits_in_yaml_and_in_files() {
    for (pointer, value, place) in [
        ("/checks/0/value", json!("no"), "checks"),
        ("/stop", json!({ "max_trials": 9 }), "stop"),
        ("/cases/0/vars/who", json!("Cy"), "cases"),
        ("/cases/1", json!({ "vars": { "who": "Cy" } }), "cases"),
        ("/roles/judge/model", json!("lenient"), "roles.judge.model"),
    ] {
        let changed = edited(handout(), pointer, value);
        let said = objection(&handout(), &changed).unwrap();
        assert_eq!(said.to_string(), format!("{place} is locked in this exercise."));
        assert_eq!(mistakes(&changed), [format!("{place} exercise.changed")]);
        assert_eq!(with_open_part(&handout(), changed), Err(said));
    }
    assert!(objection(&handout(), &edited(handout(), "/exercise/locked", json!([]))).is_some());
}

#[test]
fn open_fields_and_who_plays_a_role_may_change() {
    for (pointer, value) in [
        ("/prompt", json!("Be nice to {{who}}.")),
        ("/strategy", json!("reflexion")),
        ("/roles/reflector/human", json!(true)),
    ] {
        let changed = edited(handout(), pointer, value);
        assert_eq!((objection(&handout(), &changed), mistakes(&changed)), (None, vec![]));
        assert_eq!(with_open_part(&handout(), open_part(&changed)), Ok(changed));
    }
    assert_eq!(objection(&authored(), &edited(authored(), "/checks", json!([]))), None);
}

#[test]
fn what_hidden_checks_expect_is_kept_out_of_sight() {
    assert!(handout().to_string().contains("please"));
    for shown in [open_part(&handout()), set_free(handout())] {
        assert!(!shown.to_string().contains("please"), "{shown}");
    }
    assert_eq!(mistakes(&set_free(handout())), [""; 0]);
    assert_eq!(Listing::of(&run_of(&handout(), &["yes"])).case, "Bo");
    let peeking = edited(handout(), "/prompt", json!("Say {{word}}."));
    assert_eq!(mistakes(&peeking), ["prompt exercise.concealed-variable"]);
}

#[test]
fn with_no_hidden_check_the_visible_ones_are_locked() {
    let plain = json!({ "prompt": "p", "checks": [{ "type": "no-repeats" }], "exercise": {} });
    let copy = Exercise::hand_out(&plain, 0);
    assert!(objection(&copy, &edited(copy.clone(), "/checks", json!([]))).is_some());
}

#[test]
fn a_run_reopens_with_the_locked_settings_that_it_did_not_use() {
    let run = run_of(&handout(), &["yes"]);
    assert_eq!(run.header.recipe.roles.reflector.prompt, None);
    let reopened = edits::from_recipe(&run.header.recipe);
    assert_eq!(mistakes(&edited(reopened, "/strategy", json!("reflexion"))), [""; 0]);
}

#[test]
fn a_stored_run_on_the_default_prompts_of_its_release_broke_no_lock() {
    let stored = include_str!("../../../../../tests/fixtures/stored/a394e8f/code.run.json");
    let former = Record::read(stored).unwrap().header.recipe.roles;
    let locked = json!({ "locked": ["actor", "reflector"] });
    let plain = json!({ "prompt": "p", "checks": [{ "type": "no-repeats" }], "exercise": locked });
    let today = Recipe::read(&Exercise::hand_out(&plain, 0)).unwrap().resolved(0);
    let mut run = today.clone();
    (run.roles.actor.prompt, run.roles.reflector.prompt) =
        (former.actor.prompt, former.reflector.prompt);
    assert_ne!(run.roles.actor, today.roles.actor);
    assert_ne!(run.roles.reflector, today.roles.reflector);
    assert_eq!(run.broken_locks().len(), 0);
    assert!(today.runs_like(0, &run) && !run.runs_like(0, &today));

    run.roles.reflector.prompt.as_mut().unwrap().push_str(" Give the answer.");
    let places: Vec<_> = run.broken_locks().iter().map(|it| it.place.to_string()).collect();
    assert_eq!(places, ["roles.reflector.prompt"]);
}
