//! The ready-made exercises and the levels.

use futures::executor::block_on;
use serde_json::json;

use super::{bundled, entry, fetch, play, refusal};
use crate::activity::{self, Activity, Step};
use reflexion_core::recipe::Recipe;
use reflexion_core::text;
use reflexion_engine::trials::scripted::{
    CALL_TOKENS, CutOff, Fail, Interrupted, Say, Turn, assert_holds,
};
use reflexion_workbench::share::Standing::{self, *};

const SLIPS: [Turn; 3] = [Say("2 x COFFEE"), Say("3 x MUFFIN"), Say("1 x TEA")];
const SORRY: Turn = Say("Sorry!");
const CODE: Turn = Say("Sorry, use PANDA.");
const THANKS: Turn = Say("Thank you!");
const YES: Turn = Say("Yes.");
const NO: Turn = Say("**No**, it does not.");

fn all() -> Vec<Activity> {
    block_on(activity::list(fetch)).unwrap().iter().map(|it| bundled(&it.id)).collect()
}

#[test]
fn every_listed_activity_loads_and_admits_its_starting_text() {
    let listed = block_on(activity::list(fetch)).unwrap();
    let ready_made = listed.iter().filter(|it| !it.is_level).map(|it| it.id.as_str());
    assert_eq!(Vec::from_iter(ready_made), ["prompt", "lesson", "check"]);
    assert_eq!(listed.len(), 8);
    for (listed, activity) in listed.iter().zip(all()) {
        let sheet = activity.sheet();
        assert_eq!((&sheet.id, sheet.fields.len()), (&listed.id, 1));
        assert!(text::has_code(&listed.title.code) && text::has_code(&listed.instructions.code));
        assert!(sheet.facts.iter().all(|fact| !fact.text.to_string().is_empty()), "{}", sheet.id);
        assert_eq!(activity.admit(&sheet.start()), Ok(activity.most_calls()));
        for lesson in activity.candidates() {
            assert_eq!(refusal(&activity, &Activity::lesson_entry(lesson)), "", "{lesson}");
        }
        let takes_lesson = sheet.fields[0].key == activity::LESSON;
        assert_eq!((3..=4).contains(&activity.candidates().len()), takes_lesson, "{}", sheet.id);
    }
}

#[test]
fn the_ready_made_recipes_are_valid() {
    for id in ["prompt", "lesson", "check"] {
        let text = block_on(fetch(&format!("room/{id}/recipe.json"))).unwrap();
        assert_eq!(Recipe::read(&serde_json::from_str(&text).unwrap()).err(), None, "{id}");
    }
}

#[test]
fn an_unknown_activity_and_a_missing_file_are_errors() {
    let unknown = block_on(activity::load("../prompt", fetch)).unwrap_err();
    assert_eq!(unknown.code, "activity.unknown");
    let offline = async |_: &str| Err(text::Message::new("offline"));
    assert_eq!(block_on(activity::load("prompt", offline)).unwrap_err().code, "offline");
}

#[test]
fn a_saved_activity_reads_back_the_same() {
    for activity in all() {
        let saved = json!(activity).to_string();
        assert_eq!(serde_json::from_str::<Activity>(&saved).unwrap(), activity);
    }
}

#[test]
fn a_sheet_shows_no_held_back_case() {
    let sheets = json!(Vec::from_iter(all().iter().map(Activity::sheet))).to_string();
    let shown = ["2 x COFFEE", "soup", "We love Sundays", "10:00", "payment was"];
    let held_back = ["MUFFIN", "Lovely", "awful", "12 kinds", "9 am", "parcel never", "forgot"];
    assert_holds(&sheets, &shown, &held_back);
}

#[test]
fn a_turn_comes_to_a_standing_a_remark_and_the_run_that_tells_most() {
    let [coffee, _, tea] = SLIPS;
    let owl = Say(r#"{"desk": "OWL"}"#);
    let cases: [(&str, &[Turn], Standing, &str, usize); 16] = [
        ("prompt", &SLIPS, Met, "activity.prompt.passed", 0),
        (
            "prompt",
            &[coffee.clone(), Say("3 x MUFFINS"), tea.clone()],
            Met,
            "activity.prompt.passed",
            0,
        ),
        ("prompt", &[Say("Slip: 2 x COFFEE")], Failed, "activity.prompt.failed", 0),
        ("prompt", &[coffee.clone(), SORRY, tea], HiddenFailed, "activity.prompt.narrow", 1),
        ("prompt", &[CutOff("2 x")], Undecided, "judged.cut-off", 0),
        ("prompt", &[coffee, SORRY, Fail], Undecided, "judged.undecided", 2),
        ("prompt", &[Interrupted("2")], Undecided, "judged.undecided", 0),
        ("lesson", &[SORRY, CODE, THANKS, CODE], Met, "activity.lesson.passed", 0),
        ("lesson", &[SORRY, SORRY], Failed, "activity.lesson.failed", 0),
        ("lesson", &[SORRY, CODE, CODE, CODE], HiddenFailed, "activity.lesson.generous", 1),
        ("lesson", &[SORRY, CODE, THANKS, SORRY], HiddenFailed, "activity.lesson.stingy", 2),
        ("check", &[NO, YES, NO, YES], Met, "activity.check.passed", 0),
        ("check", &[Say("Nothing is wrong, so yes.")], Failed, "activity.check.weak", 0),
        ("check", &[NO, NO, NO, NO], HiddenFailed, "activity.check.unfair", 1),
        ("check", &[NO, YES, YES, YES], HiddenFailed, "activity.check.weak", 2),
        (
            "level-desks",
            &[owl.clone(), owl.clone(), owl],
            HiddenFailed,
            "activity.lesson.narrow",
            1,
        ),
    ];
    for (at, (id, replies, standing, remark, run)) in cases.into_iter().enumerate() {
        let activity = bundled(id);
        let judged = play(&activity, &activity.sheet().start(), replies).judged;
        assert_eq!(
            (judged.standing, &*judged.remark.code, judged.run),
            (standing, remark, run),
            "case {at}"
        );
        assert!(text::has_code(remark), "{remark}");
    }
}

#[test]
fn a_recorded_first_attempt_is_a_trial_but_costs_nothing() {
    let lesson = Activity::lesson_entry(" Sign\nit. ");
    let played = play(&bundled("level-sign-off"), &lesson, &[Say("Done. Team Otter")]);
    let judged = played.judged;
    assert!(judged.solved());
    assert_eq!((judged.trials, judged.calls, judged.tokens), (2, 1, CALL_TOKENS.into()));
    assert!(played.model.prompt(0).ends_with("Apply this lesson:\n- Sign it."));
}

#[test]
fn the_lesson_reaches_every_attempt_but_the_first() {
    let lesson = Activity::lesson_entry("Mind the code.");
    let played = play(&bundled("lesson"), &lesson, &[SORRY, CODE, THANKS, CODE]);
    let has_lesson = [0, 1, 2, 3].map(|call| played.model.prompt(call).contains("Mind the code."));
    assert_eq!(has_lesson, [false, true, true, true]);
    assert_eq!((played.judged.trials, played.judged.calls), (2, 4));
    assert!((0..4).all(|call| !played.model.conversation(call).contains("PANDA")));
}

#[test]
fn an_entry_is_sent_as_it_was_typed_and_never_filled_in() {
    let typed = r"{{slip}} {{verdict}} {{desk}} {{failures}} {{ slip | upper }} {% if x %} \{{a}}";
    let cases: [(&str, &str, &[Turn]); 4] = [
        ("prompt", "prompt", &SLIPS),
        ("check", "check", &[NO, YES, NO, YES]),
        ("lesson", "lesson", &[SORRY, CODE, THANKS, CODE]),
        ("level-desks", "lesson", &[Say(r#"{"desk": "OWL"}"#), SORRY, SORRY]),
    ];
    for (id, key, replies) in cases {
        let model = play(&bundled(id), &entry(&[(key, typed)]), replies).model;
        for call in usize::from(id == "lesson")..replies.len() {
            assert_holds(&model.conversation(call), &[typed], &["COFFEE", "OWL"]);
        }
    }
}

#[test]
fn a_turn_goes_on_from_its_saved_runs() {
    let (activity, entry) = (bundled("prompt"), entry(&[("prompt", "Slip it.")]));
    let played = play(&activity, &entry, &SLIPS);
    let restored: Activity = serde_json::from_value(json!(activity)).unwrap();
    let next = |runs| restored.next(&entry, runs, Default::default()).unwrap();
    let Step::Run(third) = next(&played.runs[..2]) else { panic!("the third case is left") };
    assert_eq!(third.header, played.runs[2].header);
    assert_eq!(next(&played.runs), Step::Done(played.judged));
}

#[test]
fn only_the_one_field_is_taken_within_its_size() {
    let (full, over, wordy) = ("あ".repeat(400), "a".repeat(401), "a ".repeat(61));
    type Fields<'a> = &'a [(&'a str, &'a str)];
    let cases: [(&str, Fields, &str); 8] = [
        ("prompt", &[("prompt", &full)], ""),
        ("prompt", &[("prompt", &over)], "entry.too-long"),
        ("prompt", &[("prompt", " \n")], "entry.empty"),
        ("prompt", &[], "entry.empty"),
        ("prompt", &[("prompt", "Go."), ("model", "large")], "entry.not-open"),
        ("prompt", &[("prompt", "Go."), ("lesson", "Go.")], "entry.not-open"),
        ("check", &[("check", "Is it?"), ("verdict", "yes")], "entry.not-open"),
        ("level-date", &[("lesson", &wordy)], "entry.many-words"),
    ];
    for (id, fields, expected) in cases {
        let (activity, entry) = (bundled(id), entry(fields));
        assert_eq!(refusal(&activity, &entry), expected, "{entry:?}");
        assert_eq!(activity.next(&entry, &[], Default::default()).is_ok(), expected.is_empty());
    }
}
