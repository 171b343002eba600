use super::*;
use crate::share::class;
use crate::share::hand_in::MAX_NAME;

const MET: &[&str] = &["yes please"];

fn line(name: &str, sender: &str, minute: u32, answers: &[&'static str]) -> Line {
    Line::of(&hand_in(name, sender, minute, answers))
}

fn names(lines: &[Line], anonymous: bool) -> Vec<String> {
    let rows = class::rows(lines, &lines[0].exercise, anonymous);
    rows.into_iter().map(|row| row.line.name).collect()
}

fn standing(document: &Value, answers: &[&'static str]) -> Standing {
    let run = run_of(document, answers);
    Standing::of(&run, run.header.recipe.exercise.as_ref().unwrap().goal)
}

#[test]
fn the_goal_takes_every_check_the_budget_and_the_locks() {
    assert_eq!(standing(&handout(), &["no", "yes please"]), Standing::Met);
    assert_eq!(standing(&handout(), &["no", "nay", "yes please"]), Standing::OverBudget);
    assert_eq!(standing(&handout(), &["yes"]), Standing::HiddenFailed);
    assert_eq!(standing(&handout(), &["please"; 3]), Standing::Failed);
    let eased = edited(handout(), "/cases/0/vars/word", json!("yes"));
    assert_eq!(standing(&eased, &["yes"]), Standing::LockBroken);

    // Each scripted call takes ten tokens.
    for (goal, wanted) in [
        (json!({ "calls": 2, "tokens": 20 }), Standing::Met),
        (json!({ "calls": 1 }), Standing::OverBudget),
        (json!({ "tokens": 19 }), Standing::OverBudget),
    ] {
        let document = edited(handout(), "/exercise/goal", goal);
        assert_eq!(standing(&document, &["no", "yes please"]), wanted);
    }
    let mut unfinished = run_of(&handout(), MET);
    unfinished.events.pop();
    assert_eq!(Standing::of(&unfinished, Default::default()), Standing::Undecided);
}

#[test]
fn a_bad_hand_in_is_refused_with_its_cause() {
    let good = json!(hand_in("Ada", "a", 1, MET));
    let with = |pointer, value| edited(good.clone(), pointer, value).to_string();
    assert!(HandIn::read(&with("/name", json!("가".repeat(MAX_NAME)))).is_ok());
    for (text, code) in [
        (with("/name", json!("가".repeat(MAX_NAME + 1))), "hand-in.long-name"),
        (with("/name", json!(" \n")), "hand-in.no-name"),
        (with("/sender", json!(7)), "hand-in.lacks"),
        (with("/version", json!(2)), "hand-in.newer"),
        (with("/run/version", json!(2)), "record.newer"),
        (with("/run/events/1/seq", json!(9)), "record.out-of-place"),
        (with("/run/recipe/exercise", Value::Null), "hand-in.no-exercise"),
        (good.to_string()[..300].to_owned(), "hand-in.damaged"),
        (good["run"].to_string(), "hand-in.only-a-run"),
        ("name,score".to_owned(), "hand-in.not-one"),
    ] {
        let said = HandIn::read(&text).unwrap_err();
        assert!(said.says(code), "{code}: {said}");
    }
}

#[test]
fn each_attendee_has_one_row_whatever_the_order() {
    let mut renamed = hand_in("Cyy", "c", 5, MET);
    let misspelt = Line::of(&renamed);
    (renamed.name, renamed.handed) = ("Cy".into(), "2026-01-01T11:00:00.000Z".into());
    let mut lines = vec![
        line("ada", "a", 1, &["yes"]),
        line(" Ada ", "a", 2, MET),
        line("Bo", "a", 3, MET),
        line("Bo", "b", 4, MET),
        misspelt,
        Line::of(&renamed),
    ];
    for _ in 0..lines.len() {
        lines.rotate_left(1);
        assert_eq!(names(&lines, false), ["Ada", "Bo", "Bo", "Cy"]);
    }
}

#[test]
fn a_hand_in_is_the_same_with_its_keys_in_another_order() {
    let own = hand_in("Ada", "a", 1, MET);
    let mut sorted = json!(own);
    sorted.sort_all_objects();
    assert_eq!(Line::of(&HandIn::read(&format!("{sorted:#}")).unwrap()), Line::of(&own));
}

#[test]
fn a_copied_run_is_marked() {
    let lines = [line("Ada", "a", 1, MET), line("Bo", "b", 1, MET), line("Cy", "c", 2, MET)];
    let rows = class::rows(&lines, &lines[0].exercise, false);
    assert_eq!(rows.iter().map(|row| row.shared).collect::<Vec<_>>(), [true, true, false]);
}

#[test]
fn another_exercise_or_a_doctored_one_is_kept_apart() {
    let of = |document: Value| {
        Line::of(&HandIn::new("Eve", "e".into(), "now".into(), run_of(&document, MET)).unwrap())
    };
    let lines = [
        line("Ada", "a", 1, MET),
        of(edited(handout(), "/prompt", json!("Greet {{who}}."))),
        of(Exercise::hand_out(&authored(), 0)),
        of(edited(handout(), "/exercise/goal/trials", json!(9))),
    ];
    assert_eq!(class::exercises(&lines).iter().map(|it| it.2).collect::<Vec<_>>(), [2, 1, 1]);
    assert_eq!(names(&lines, false), ["Ada", "Eve"]);
}

#[test]
fn the_chart_and_the_spreadsheet_follow_the_rows() {
    let mut lines = [
        line("=1+1", "a", 1, MET),
        line("Bo", "b", 2, MET),
        line("Cy", "c", 3, &["no", "yes please"]),
        line("Di", "d", 4, &["@yes"]),
    ];
    class::number(&mut lines);
    let rows = |anonymous| class::rows(&lines, &lines[0].exercise, anonymous);
    let bars: Vec<_> =
        class::bars(&rows(false)).iter().map(|it| (it.standing, it.trials, it.count)).collect();
    let (met, hidden) = (Standing::Met, Standing::HiddenFailed);
    assert_eq!(bars, [(met, Some(1), 2), (met, Some(2), 1), (hidden, None, 1)]);

    let named = class::spreadsheet(&rows(false));
    let written: Vec<_> = named.lines().collect();
    assert!(written[1].starts_with(r#""'=1+1",met,1,1,1,10,0,0,0,0,"#), "{named}");
    assert!(
        written[4].ends_with(r#""2026-01-01T10:04:00.000Z","'@yes",0,"Answer {{who}}.","retry""#),
        "{named}"
    );
    assert_eq!(written[0].split(',').count(), written[1].split(',').count());

    assert_eq!(names(&lines, true), ["Attendee 1", "Attendee 2", "Attendee 3", "Attendee 4"]);
    let anonymous = class::spreadsheet(&rows(true));
    assert!(
        ["1+1", "Bo", "Cy", "Di", "2026"].iter().all(|it| !anonymous.contains(it)),
        "{anonymous}"
    );
}
