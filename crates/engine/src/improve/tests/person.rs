//! The person's changes, a second look, and files.

use super::*;
use reflexion_core::recipe::json;

#[test]
fn a_changed_rule_is_scored_and_kept_and_testing_it_is_a_second_look() {
    let world = studio(clerk(false), expert);
    let mut done = world.improve(&orders(40), 82);
    assert!(!done.state().ending().unwrap().second_look);
    let (wish, before) = (Wish::Reword(2, " Write the day\nas MM/DD. ".into()), world.sent());
    assert_eq!(done.calls_for(&wish), Ok(10));
    done.grant(&wish).unwrap();
    let mut done = world.resume(&done);
    let step = done.state().steps.pop().unwrap();
    assert_eq!(
        (step.purpose, step.tally.broken.len(), world.sent() - before),
        (Purpose::Edit, 10, 10)
    );
    assert_eq!(kept(&done).rules, [CAPITALS, CENTS, "Write the day as MM/DD."]);
    assert_eq!(done.state().endings.len(), 1, "the seal is not opened unasked");

    done.grant(&Wish::TestAgain).unwrap();
    let done = world.resume(&done);
    assert_eq!((result(&done), done.state().ending().unwrap().second_look), ([16, 0, 0], true));
    assert_eq!((world.sent() - before, done.state().max_calls), (26, world.sent()));
}

#[test]
fn a_rule_of_the_persons_is_never_pruned() {
    let world = studio(clerk(false), expert);
    let mut halfway = world.improve(&orders(40), 120);
    halfway.events.truncate(30);
    halfway.grant(&Wish::Add("Be kind.".into())).unwrap();
    let done = world.resume(&halfway);
    assert!(kept(&done).rules.contains(&"Be kind.".to_owned()));
    assert_eq!((result(&done), done.state().max_calls), ([16, 0, 16], 120));
}

#[test]
fn an_edit_during_the_trial_of_examples_does_not_lose_them() {
    let world = studio(clerk(true), waffler());
    let mut halfway = world.improve(&orders(40), 120);
    let tries_examples = |event: &Event| matches!(&event.what, Happening::Began { prompt, .. } if !prompt.examples.is_empty());
    halfway.events.truncate(halfway.events.iter().position(tries_examples).unwrap() + 1);
    halfway.grant(&Wish::Add("Be kind.".into())).unwrap();
    assert_eq!(result(&world.resume(&halfway)), [16, 0, 16]);
}

#[test]
fn examples_can_be_left_out_and_a_bad_wish_changes_nothing() {
    let world = studio(clerk(true), waffler());
    let mut done = world.improve(&orders(40), 82);
    let before = done.clone();
    for wish in [Wish::Drop(0), Wish::Add(" ".into()), Wish::Add("x".repeat(1001)), Wish::TestAgain]
    {
        assert!(done.grant(&wish).is_err() && done == before, "{wish:?}");
    }
    done.grant(&Wish::LeaveOutExamples).unwrap();
    assert_eq!(world.resume(&done).result(), orders(40));
}

#[test]
fn a_damaged_file_is_refused_with_its_cause() {
    let whole = json!(studio(clerk(false), expert).improve(&orders(10), 60));
    type Damage = fn(&mut Value);
    fn last(file: &mut Value) -> &mut Value {
        file["events"].as_array_mut().unwrap().last_mut().unwrap()
    }
    let table: [(Damage, &str); 7] = [
        (|file| last(file)["ending"]["tally"]["before"] = 3.into(), "record.out-of-place"),
        (|file| file["recipe"]["cases"][3]["vars"] = 7.into(), "recipe.want.mapping"),
        (|file| file["version"] = 2.into(), "improve.newer"),
        (|file| file["format"] = "other".into(), "improve.not-one"),
        (|file| file["outlook"]["split"]["sealed"][0] = 99.into(), "improve.split-differs"),
        (|file| _ = file["events"].as_array_mut().unwrap().remove(3), "record.out-of-place"),
        (|file| file["events"][2]["case"] = 99.into(), "record.out-of-place"),
    ];
    for (damage, code) in table {
        let mut file = whole.clone();
        damage(&mut file);
        assert!(Improvement::read(&json::write(&file)).unwrap_err().says(code), "{code}");
    }
}

#[test]
fn an_edit_confirms_no_rule_of_the_proposers() {
    let world = studio(clerk(false), expert);
    let mut log = world.improve(&orders(40), 82);
    let is_judged = |it: &Event| matches!(it.what, Happening::Judged { .. });
    let first = log.events.iter().position(is_judged).unwrap();
    log.events.truncate(first + 1);
    log.grant(&Wish::Add("Be kind.".into())).unwrap();
    let mut log = world.resume(&log);
    let second = log.events.iter().filter(|it| is_judged(it)).nth(1).unwrap().seq;
    log.events.truncate(second + 1);
    let state = log.state();
    assert_eq!(state.prompt(state.kept).rules, ["Be kind."]);
    assert_eq!(state.prompt(state.working).rules, [CAPITALS, "Be kind."]);
}
