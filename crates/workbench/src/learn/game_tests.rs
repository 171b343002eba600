//! The game, on the real engine with scripted replies, and its bundled recordings.

use reflexion_core::recipe::Recipe;
use reflexion_core::record::Record;
use reflexion_engine::trials::scripted::{CutOff, Fail, Interrupted, Say, Scripted, Turn, typed};

use super::game::{self, Ending, Level};
use super::stars::{self, Refusal};
use super::tests::{bundled, recording};

const OWL: Turn = Say(r#"{"desk": "OWL"}"#);
const FOX: Turn = Say(r#"{"desk": "FOX"}"#);
const BEE: Turn = Say(r#"{"desk": "BEE"}"#);
/// The scripted checker passes any JSON object.
const WRONG: Turn = Say("Billing");

fn levels() -> Vec<Level> {
    serde_json::from_str(&bundled(game::LEVELS)).unwrap()
}

fn recipe(level: &Level) -> Recipe {
    Recipe::read(&serde_json::from_str(&bundled(&level.recipe_path())).unwrap()).unwrap()
}

/// Tries the lesson "Mind the desks." at the last level. Gives the actor's prompts too.
fn play(replies: &[Turn]) -> (Option<Ending>, Vec<String>) {
    const LESSON: &str = "Mind the desks.";
    let level = levels().pop().unwrap();
    let (recipe, first) = (recipe(&level), recording(&level.first_attempt()));
    let world = Scripted::new(&[&[typed(LESSON)][..], replies].concat());
    let run = |case: usize| {
        let record = match case {
            0 => game::shown_run(&recipe, &first, Default::default()),
            _ => game::held_back_run(&recipe, case, LESSON, Default::default()),
        };
        world.run(record).verified().unwrap()
    };
    let runs: Vec<Record> = (0..replies.len()).map(run).collect();
    let prompts = (0..replies.len()).map(|at| world.prompt(at)).collect();
    (Ending::of(&runs, recipe.cases.len()), prompts)
}

#[test]
fn the_actor_sees_only_the_task_and_the_lesson_in_every_case() {
    let (ending, prompts) = play(&[OWL, FOX, BEE]);
    assert_eq!(ending, Some(Ending::Passed));
    let recipe = recipe(&levels().pop().unwrap());
    for (case, prompt) in prompts.iter().enumerate() {
        let task = recipe.task(case).prompt;
        assert_eq!(*prompt, format!("{task}\n\nApply this lesson:\n- Mind the desks."));
    }
}

#[test]
fn only_a_checked_attempt_counts_for_or_against_a_lesson() {
    let cases: [(&[Turn], Option<&str>); 8] = [
        (&[WRONG], Some("failed")),
        (&[OWL], None),
        (&[OWL, WRONG], None),
        (&[OWL, WRONG, BEE], Some("narrow")),
        (&[CutOff("OW")], Some("cut-off")),
        (&[Fail], Some("broken")),
        (&[OWL, WRONG, Fail], Some("broken")),
        (&[Interrupted("O")], Some("stopped")),
    ];
    for (at, (replies, expected)) in cases.into_iter().enumerate() {
        assert_eq!(play(replies).0.as_ref().map(Ending::name), expected, "case {at}");
    }
}

#[test]
fn each_recording_is_of_its_level_and_lesson_as_they_stand() {
    for level in levels() {
        let (recipe, first) = (recipe(&level), recording(&level.first_attempt()));
        let mut once = recipe.resolved(0);
        once.stop.max_trials = 1;
        assert_eq!(first.header.recipe, once, "{}", level.id);
        assert!(!first.state().trials[0].score.unwrap().passed, "{}", level.id);

        let mut endings = Vec::new();
        for offer in &level.lessons {
            let mut runs = Vec::new();
            while Ending::of(&runs, recipe.cases.len()).is_none() {
                let (case, run) = (runs.len(), recording(&level.recording(offer, runs.len())));
                let start = match case {
                    0 => game::shown_run(&recipe, &first, Default::default()),
                    _ => game::held_back_run(&recipe, case, &offer.text, Default::default()),
                };
                assert_eq!(run.header.recipe, start.header.recipe, "{}", offer.text);
                assert!(run.events.starts_with(&start.events), "{}", offer.text);
                assert_eq!(run.state().memory[0].text, offer.text);
                runs.push(run);
            }
            endings.extend(Ending::of(&runs, recipe.cases.len()));
        }
        assert!(endings.contains(&Ending::Passed) && endings.contains(&Ending::Failed));
        assert_eq!(endings.contains(&Ending::Narrow), recipe.cases.len() > 1);
    }
}

#[test]
fn a_lesson_is_about_as_long_in_every_language() {
    let cases = [
        ("Give the price in cents.", 5),
        ("Geef de prijs in centen.", 5),
        ("가격은 센트 단위로 쓰세요.", 4),
        ("가격은센트단위로쓰세요", 4),
        ("価格はセント単位で書く。", 4),
        ("「Team Otter」と署名する。", 4),
        ("give_the_price_in_cents", 3),
        ("a -> b", 2),
        ("?", 1),
        (" \n\u{3000}", 0),
    ];
    for (lesson, words) in cases {
        assert_eq!(stars::words(lesson), words, "{lesson}");
    }
}

#[test]
fn an_empty_or_overlong_lesson_is_refused() {
    assert_eq!(stars::lesson(" Sign\n\n it. "), Ok("Sign it.".into()));
    assert_eq!(stars::lesson(" \n"), Err(Refusal::Empty));
    assert!(stars::lesson(&"word ".repeat(60)).is_ok());
    for long in ["word ".repeat(61), "x".repeat(601), "あ".repeat(181)] {
        assert_eq!(stars::lesson(&long), Err(Refusal::TooLong));
    }
}

#[test]
fn stars_go_by_par_and_the_best_score_stands() {
    assert_eq!([5, 6, 10, 11].map(|words| stars::earned(&"a ".repeat(words), 5)), [3, 2, 2, 1]);
    let saved = [stars::name("date", 3), stars::name("date", 1), stars::name("till", 1)];
    assert_eq!(saved[0], "reflector.stars.date.3");
    assert_eq!(["date", "till", "ahoy"].map(|level| stars::best(&saved, level)), [3, 1, 0]);
}
