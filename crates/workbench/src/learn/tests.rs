use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use reflexion_core::recipe::Recipe;
use serde_json::{Value, json};

use super::false_pass::{Bluff, Sieve};
use super::rubric::{Flaw, Revision};
use super::stopping::{Ending, Rules, SERIES};
use super::*;
use reflexion_checks as checks;
use reflexion_core::experiment::Lens;
use reflexion_core::recipe::{Named, Strategy};
use reflexion_core::record::{
    Attempt, Mark, PitfallKind, Record, Review, RunState, StopReason, Trial, Verdict,
};
use reflexion_core::text::Message;
use reflexion_engine::compare::{Results, archive};

pub(super) fn bundled(path: &str) -> String {
    fs::read_to_string(format!("../../public/{path}")).unwrap()
}

pub(super) fn recording(folder: &str) -> Record {
    Record::read(&bundled(&format!("{folder}/recording.json"))).unwrap()
}

fn english() -> BTreeMap<String, String> {
    serde_json::from_str(&fs::read_to_string("../../public/learn/en.json").unwrap()).unwrap()
}

/// The codes that the views spell out in full.
fn codes_in(folder: &str) -> Vec<String> {
    let call = fancy_regex::Regex::new(r#"\b(?:w|say|of)\(\s*"([a-z.-]+)""#).unwrap();
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let codes = |path: std::path::PathBuf| match fs::read_to_string(&path) {
        Ok(code) => {
            call.captures_iter(code.as_str()).map(|found| found.unwrap()[1].to_owned()).collect()
        }
        Err(_) => codes_in(path.to_str().unwrap()),
    };
    paths.flat_map(codes).collect()
}

#[test]
fn the_words_have_every_code_and_stay_short() {
    let mut codes = BTreeSet::from_iter(codes_in("../../src/learn"));
    assert!(codes.len() > 40, "only {} codes were found", codes.len());
    let mut want = |prefix: &str, parts: &[&str]| {
        codes.extend(parts.iter().map(|part| format!("{prefix}.{part}")))
    };
    fn names<T: Named>() -> Vec<&'static str> {
        T::ALL.iter().map(|each| each.name()).collect()
    }
    for chapter in Chapter::ALL {
        want(chapter.name(), &["title", "blurb", "lead", "moral"]);
    }
    for goal in Goal::ALL {
        want(goal.name(), &["title", "do"]);
        let Some(question) = goal.question() else { continue };
        assert!(question.choices.contains(&question.right));
        question
            .choices
            .iter()
            .for_each(|choice| want(goal.name(), &[choice, &format!("{choice}-why")]));
    }
    for level in serde_json::from_str::<Vec<game::Level>>(&bundled(game::LEVELS)).unwrap() {
        want(&format!("game.{}", level.id), &["title", "do"]);
    }
    let endings = {
        use game::Ending::*;
        [Passed, Failed, Narrow, Stopped, CutOff, Broken(Message::new("x"))]
    };
    want("game.ending", &endings.map(|ending| ending.name()));
    want(Goal::Fool.name(), &names::<Bluff>());
    want(Goal::Expose.name(), &names::<Sieve>());
    want(Goal::Suspect.name(), &names::<crate::improve::Fate>());
    want("stop.series", &SERIES.map(|(name, _)| name));
    want("worth.huang", &figures::SELF_CORRECTION.map(|(name, _)| name));
    reflexion_core::experiment::Ablation::Tests
        .strategies()
        .iter()
        .for_each(|it| want("worth.ablation", &[it.name()]));

    let words = english();
    codes.retain(|code| !words.contains_key(code));
    assert_eq!(codes, BTreeSet::new());
    assert!(words.values().flat_map(|text| text.split_whitespace()).count() <= 2500);
}

#[test]
fn every_goal_is_in_one_of_nine_chapters_that_an_address_names() {
    let goals: Vec<_> = Chapter::ALL.iter().flat_map(|chapter| chapter.goals()).collect();
    assert_eq!((Chapter::ALL.len(), &*goals), (9, Goal::ALL));
    for &chapter in Chapter::ALL {
        assert_eq!(Chapter::at(&chapter.hash()), Some(chapter));
    }
    assert_eq!(Chapter::at("#/learn/4/"), Some(Chapter::Evaluator));
    assert_eq!(Chapter::at("#/learn/8"), Some(Chapter::Worth));
    assert_eq!(["#/learn", "#/learn/10", "#/loop"].map(Chapter::at), [None; 3]);
    assert_eq!(Goal::Watch.storage_key(), "learn.v1.loop.watch");
}

#[test]
fn english_fills_a_translations_gaps_and_arguments_stay_text() {
    let mut words = Words::default();
    words.add(r#"{"a": "A {x} {y}", "b": "B"}"#).unwrap();
    words.add(r#"{"a": "{y}の{x} {z}", "b": null}"#).unwrap();
    assert!(words.add("<html>").is_err());
    assert_eq!(words.say("a", &[("x", "{y}".into()), ("y", "2".into())]), "2の{y} {z}");
    assert_eq!(words.say("b", &[]), "B");
    use Piece::*;
    assert_eq!(
        pieces("*行為者*は`a*b`、2 * 3"),
        [Plain(""), Term("行為者"), Plain("は"), Code("a*b"), Plain("、2 * 3")]
    );
}

#[test]
fn a_locker_code_may_come_from_any_keyboard() {
    assert_eq!(["K-1237 ", "Ｋー１２３７", "　Ｋ－1237"].map(blindfold::guess), ["K-1237"; 3]);
    assert_eq!(blindfold::guess("k-칠"), "k-칠");
}

#[test]
fn the_recordings_show_what_the_chapters_say() {
    let passes =
        |state: &RunState| Vec::from_iter(state.trials.iter().map(|it| it.score.unwrap().passed));
    let recovered = recording(recordings::LOOP).state();
    assert!(matches!(passes(&recovered)[..], [false, true] | [false, false, true]));
    assert!(recovered.trials[0].lesson.is_some());

    let weak = recording(recordings::WEAK_TESTS).state();
    assert_eq!((passes(&weak), weak.hidden_passed()), (vec![false, true], Some(false)));
    assert_eq!(weak.trials[0].failure_count(), 1);
    let calls = weak.self_tests.iter().map(|test| test.contains("unique("));
    assert_eq!(Vec::from_iter(calls), [true, false, false, false]);
    // That this code is good, tests/browser/learn.spec.js shows by running it.
    assert!(weak.trials[0].verdicts[0].code.as_ref().unwrap().program.contains("def unique("));

    let noticed = |id| {
        Vec::from_iter(
            recording(id).state().trials.last().unwrap().pitfalls.iter().map(|it| it.kind),
        )
    };
    assert_eq!(recordings::STUCK.map(noticed), [[PitfallKind::Repeat], [PitfallKind::Oscillation]]);
    let stuck = recording(recordings::STUCK[0]).state();
    let (attempt, lesson) = (&stuck.trials[0].attempt, &stuck.trials[0].lesson);
    for text in [&attempt.as_ref().unwrap().answer, lesson.as_ref().unwrap()] {
        assert!(text.contains("Math.max(...numbers)"));
    }
    let swinging = recording(recordings::STUCK[1]).state();
    let failing = |trial: &Trial| {
        Vec::from_iter(
            trial.verdicts[0]
                .code
                .as_ref()
                .unwrap()
                .tests
                .iter()
                .filter(|it| !it.passed)
                .map(|it| it.input.clone()),
        )
    };
    let [first, second, third] = [0, 1, 2].map(|at| failing(&swinging.trials[at]));
    assert_eq!((&first, second.len(), &third), (&vec!["average([])".to_owned()], 3, &first));

    let draft = rubric::draft(&recording(recordings::DRAFT)).unwrap();
    assert!(draft.split_whitespace().count() >= 10, "{draft}");
}

#[test]
fn only_a_wrong_answer_of_the_right_shape_fools_the_check() {
    let record = recording(recordings::LOOP);
    let (task, state) = (record.header.recipe.task(0), record.state());
    let bluff = |answer: &str| {
        Bluff::of(&checks::run(answer, &task.visible[0]), &checks::run(answer, &task.hidden[0]))
    };
    let answer = &state.chosen_trial().unwrap().attempt.as_ref().unwrap().answer;
    assert_eq!(bluff(answer), Some(Bluff::Honest));
    assert_eq!(["{}", ""].map(bluff), [Some(Bluff::Caught); 2]);

    // The same object with one digit or letter changed.
    let object = &answer[answer.find('{').unwrap()..=answer.rfind('}').unwrap()];
    let object: Value = serde_json::from_str(object).unwrap();
    let text = object.to_string();
    let mut changed =
        text.char_indices().filter(|(_, c)| c.is_ascii_alphanumeric()).map(|(at, c)| {
            let other = match c {
                '1' => '2',
                '0'..='9' => '1',
                'a' => 'b',
                _ => 'a',
            };
            format!("{}{other}{}", &text[..at], &text[at + 1..])
        });
    assert!(changed.any(|wrong| bluff(&wrong) == Some(Bluff::Fooled)));
}

#[test]
fn a_test_must_pass_the_right_code_and_fail_the_wrong() {
    let (pass, fail, error) =
        (Verdict::passed(), Verdict::failed(vec![]), Verdict::error(Message::new("x")));
    assert_eq!(Sieve::of(&pass, &fail), Some(Sieve::Sharp));
    assert_eq!(Sieve::of(&pass, &pass), Some(Sieve::Weak));
    assert_eq!(Sieve::of(&fail, &fail), Some(Sieve::Unfair));
    assert_eq!(Sieve::of(&pass, &error), None);
}

#[test]
fn the_courses_recipes_are_valid_and_call_no_model() {
    let lines = ["a", "b", "c", "d", "e", "f"].map(|name| format!("{name}：is {name} enough"));
    let recipes = [
        blindfold::recipe("A code.", Strategy::Retry),
        blindfold::recipe("A code.", Strategy::Feedback),
        windows::recipe(windows::LARGEST),
        rubric::recipe(&recording(recordings::DRAFT), &lines),
    ];
    let checks = recipes.each_ref().map(|recipe| recipe.task(0).visible);
    assert_eq!(checks.each_ref().map(Vec::len), [3, 3, 4, 1]);
    assert!(checks[1].iter().all(|check| checks::run("K-1237", check).is_pass()));
    for recipe in recipes {
        assert_eq!(Recipe::read(&json!(recipe)).map(|it| it.call_limit(0)), Ok(0));
    }
}

#[test]
fn the_stop_rules_end_each_series_where_the_engine_would() {
    let ends = |pass_mark, plateau, max_trials| {
        let rules = Rules { pass_mark, plateau, max_trials };
        SERIES.map(|(_, scores)| rules.apply(scores))
    };
    let at = |trials, reason, chosen| Ending { trials, reason: Some(reason), chosen };
    use StopReason::*;
    assert_eq!(ends(85, 2, 6), [at(5, Plateau, 4), at(3, Passed, 3), at(5, Passed, 5)]);
    assert_eq!(ends(85, 1, 6), [at(4, Plateau, 4), at(3, Passed, 3), at(3, Plateau, 2)]);
    assert_eq!(ends(85, 0, 3), [at(3, MaxTrials, 3), at(3, Passed, 3), at(3, MaxTrials, 2)]);
    assert_eq!(ends(100, 0, 6).map(|ending| ending.reason), [None; 3]);
}

#[test]
fn each_stop_goal_is_reached_by_one_plateau_only() {
    let all = (50..=100).flat_map(|pass_mark| {
        (0..=3).flat_map(move |plateau| {
            (1..=6).map(move |max_trials| Rules { pass_mark, plateau, max_trials })
        })
    });
    let plateaus = |holds: fn(Rules) -> bool| {
        BTreeSet::from_iter(all.clone().filter(|it| holds(*it)).map(|it| it.plateau))
    };
    assert_eq!(
        (plateaus(Rules::is_thrifty), plateaus(Rules::is_patient)),
        ([1].into(), [2].into())
    );
}

#[test]
fn a_rubric_needs_six_criteria_each_with_a_test_of_its_own() {
    let sound = [
        "Facts: all kept",
        "Toon: zakelijk",
        "길이: 세 문장 이하",
        "構成：結論が最初",
        "Risk: named",
        "End: asks: once",
    ];
    let with = |line: &str| {
        let mut lines = sound.map(String::from);
        lines[4] = line.into();
        rubric::flaw(&lines)
    };
    assert_eq!(with(sound[4]), None);
    assert_eq!(with(" "), Some((5, Flaw::Empty)));
    assert_eq!(["Risk", "Risk: ....", ": named"].map(with), [Some((5, Flaw::NoTest)); 3]);
    assert_eq!(["FACTS: again", "Other: all kept"].map(with), [Some((5, Flaw::Twice)); 2]);
}

#[test]
fn a_revision_must_raise_the_weakest_aspect_and_lower_none() {
    let trial = |(answer, scores): &(&str, [f64; 2])| {
        let mark = |(name, score): (&str, &f64)| Mark {
            name: name.into(),
            score: *score,
            reason: String::new(),
        };
        let criteria = ["a", "b"].into_iter().zip(scores).map(mark).collect();
        let review = Review {
            criteria,
            score: (scores[0] + scores[1]) / 2.0,
            threshold: 0.85,
            ..Review::default()
        };
        let verdicts = vec![Verdict { review: Some(review.into()), ..Verdict::passed() }];
        Trial {
            attempt: Some(Attempt::new(answer.to_string()).into()),
            verdicts,
            ..Trial::default()
        }
    };
    let of = |trials: &[(&str, [f64; 2])]| {
        rubric::revision(&RunState {
            trials: trials.iter().map(trial).collect(),
            ..RunState::default()
        })
    };
    let draft = ("x", [0.6, 0.2]);
    assert_eq!(of(&[draft]), None);
    assert_eq!(of(&[("x", [1.0, 0.9])]), Some(Revision::Needless));
    assert_eq!(of(&[draft, ("x ", [0.6, 0.9])]), Some(Revision::Unchanged));
    assert_eq!(of(&[draft, ("y", [0.9, 0.2])]), Some(Revision::NoBetter("b".into())));
    assert_eq!(of(&[draft, ("y", [0.5, 0.9])]), Some(Revision::Damaged("a".into())));
    assert_eq!(of(&[draft, ("y", [0.6, 0.3])]), Some(Revision::Improved("b".into())));
}

#[test]
fn the_published_figures_bear_out_the_words() {
    use figures::*;
    assert_eq!(overtaking_trial(), 2);
    assert_eq!((HOUSEHOLD_RETRY.len(), HOUSEHOLD_RETRY[6] - HOUSEHOLD_RETRY[0]), (7, 17));
    let lost = BENCHMARKS.iter().filter(|(_, [alone, with])| with < alone);
    assert_eq!(
        Vec::from_iter(lost.map(|(name, [_, with])| (*name, percent(*with)))),
        [("MBPP", "77.1%".into())]
    );
}

#[test]
fn our_comparison_in_brief_agrees_with_compare() {
    let file = fs::read_to_string("../../public/sets/recording.json").unwrap();
    let results = Results::of(&archive::read(&file).unwrap().0, &Lens::default());
    let theirs =
        results.arms.iter().map(|arm| (arm.solved.0 as u32, arm.solved.1 as u32, arm.tokens));
    let arms = ours::Comparison::read(&file).unwrap().arms;
    assert_eq!(
        Vec::from_iter(arms.iter().map(|arm| (arm.solved, arm.runs, arm.tokens))),
        Vec::from_iter(theirs)
    );
    assert!(arms.len() >= 2 && arms.iter().any(|arm| arm.strategy == Strategy::Reflexion));
    assert!(ours::Comparison::read("{}").is_err());
}
