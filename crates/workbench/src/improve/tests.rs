use std::cmp::Ordering;

use reflexion_core::improve::*;
use reflexion_core::recipe::Named;
use reflexion_core::text::{Message, has_code};

use super::*;
use crate::playback::Playhead;

/// Case 0 is to learn from, 1 to choose with, and 2 is sealed.
fn split() -> Split {
    Split { learn: vec![0], choose: vec![1], sealed: vec![2], ..Split::default() }
}

fn fold(log: &[Happening]) -> (State, Beats) {
    let plan = Plan::new(Default::default(), Default::default(), 0, Outlook::default());
    let event = |(seq, what): (usize, &Happening)| Event { seq, at: 0, what: what.clone() };
    let (events, mut beats) = (Vec::from_iter(log.iter().enumerate().map(event)), Beats::default());
    events.iter().for_each(|event| beats.apply(event));
    (State::of(&plan, &events), beats)
}

fn answered(prompt: usize, case: usize, solved: bool) -> Happening {
    let mark = Mark { solved, score: f64::from(u8::from(solved)), ..Mark::default() };
    Happening::Answered { prompt, case, mark: mark.into() }
}

fn began(purpose: Purpose, rules: &[&str], case: usize, against: usize) -> Happening {
    let rules = rules.iter().map(|rule| rule.to_string()).collect();
    let prompt = Additions { rules, examples: Vec::new() };
    Happening::Began { purpose, prompt, pairs: vec![Pair { case, against }] }
}

fn judged(decision: Decision) -> Happening {
    Happening::Judged { decision, clean: false }
}

fn ending(prompt: usize, [cases, before, after]: [usize; 3], p: f64) -> Ending {
    Ending {
        prompt,
        tally: Tally { cases, before, after, ..Tally::default() },
        p,
        ..Ending::default()
    }
}

/// The rule "R" mends the learning case, and then `rest` happens before the `end`.
fn story(quick: Decision, rest: Vec<Happening>, end: Ending) -> Vec<Happening> {
    let (check, kind) = Default::default();
    let cause = Cause { check, shared: None, field: None, kind, label: None };
    let group = Group { cause, count: 1, shown: Vec::new() }.into();
    let start = vec![
        answered(START, 0, false),
        Happening::Picked { group, near_miss: None },
        Happening::Written { rule: "R".into() },
        began(Purpose::Rule, &["R"], 0, START),
        answered(1, 0, true),
        judged(quick),
    ];
    let end =
        vec![Happening::Concluded { stop: Stop::NoIdeas }, Happening::Ended { ending: end.into() }];
    [start, rest, end].concat()
}

fn confirm(holds: bool) -> Vec<Happening> {
    let decision = if holds { Decision::Kept } else { Decision::Dropped };
    let step = began(Purpose::Confirm, &["R"], 1, START);
    vec![step, answered(START, 1, false), answered(1, 1, holds), judged(decision)]
}

#[test]
fn each_beat_shows_its_own_events_and_gives_no_decision_away() {
    let log = story(Decision::Promising, confirm(true), ending(1, [1, 0, 0], 1.0));
    let (_, beats) = fold(&log);
    let at = |position: f64| Playhead::at(position, &beats.steps);
    let seen = (1..=beats.steps.len()).map(|beat| {
        let [early, late] = [beat as f64 - 0.99, beat as f64].map(at);
        (beats.doing(&late).unwrap(), beats.shown(&early), beats.shown(&late))
    });
    use Doing::*;
    assert_eq!(
        Vec::from_iter(seen),
        [
            (Survey, 0, 1),
            (Pick, 2, 2),
            (Write, 2, 3),
            (Try, 4, 5),
            (Judge, 6, 6),
            (Try, 7, 9),
            (Judge, 10, 10),
            (Test, 11, 11),
            (End, 12, 12)
        ]
    );
    // A log that stops anywhere is shown whole at its end.
    for length in 0..=log.len() {
        let (state, beats) = fold(&log[..length]);
        let end = Playhead::at(f64::INFINITY, &beats.steps);
        assert_eq!(beats.shown(&end), length);
        assert_eq!(beats.doing(&end).and_then(|it| it.caption(&state)).is_some(), length > 0);
    }
}

#[test]
fn a_rule_is_on_trial_then_unconfirmed_then_kept_or_gone() {
    for (holds, last) in [(true, vec![Standing::Kept]), (false, vec![])] {
        let log = story(Decision::Promising, confirm(holds), Ending::default());
        let standings = |events: usize| {
            Vec::from_iter(rules(&fold(&log[..events]).0).into_iter().map(|line| line.standing))
        };
        let first = [vec![], vec![Standing::OnTrial], vec![Standing::Unconfirmed], last];
        assert_eq!([3, 4, 6, 10].map(standings), first);
    }
}

#[test]
fn only_a_gain_that_is_unlikely_to_be_noise_is_called_better() {
    for (prompt, figures, p, finding) in [
        (1, [40, 14, 33], 0.0001, Finding::Better),
        (1, [40, 14, 19], 0.05, Finding::Unproven),
        (1, [40, 14, 14], 1.0, Finding::Same),
        (1, [40, 14, 2], 0.001, Finding::Worse),
        (1, [0, 0, 0], 1.0, Finding::Untested),
        (START, [40, 14, 14], 1.0, Finding::Unchanged),
    ] {
        assert_eq!(Finding::of(&ending(prompt, figures, p)), finding);
    }
    let good = ending(1, [40, 14, 33], 0.031);
    assert_eq!(headline(&good).to_string(), "14 of 40 → 33 of 40 on cases that it never saw");
    assert!(chance(&good).unwrap().to_string().ends_with("about 3% (p = 0.031)."));
    assert!(!headline(&Ending { second_look: true, ..good }).to_string().contains("never saw"));
    assert_eq!(chance(&ending(1, [40, 14, 14], 1.0)), None);
}

#[test]
fn the_lesson_follows_whatever_became_of_the_rule() {
    let pruned = [began(Purpose::Prune, &[], 1, 1), judged(Decision::Kept)];
    for (quick, rest, kept, fate, outcome) in [
        (Decision::Promising, confirm(true), 1, Fate::Kept, Ordering::Less),
        (Decision::Promising, confirm(false), START, Fate::Unconfirmed, Ordering::Equal),
        (
            Decision::Promising,
            [&confirm(true)[..], &pruned].concat(),
            START,
            Fate::Needless,
            Ordering::Equal,
        ),
        (Decision::NearMiss, Vec::new(), START, Fate::Failed, Ordering::Equal),
    ] {
        let (state, _) = fold(&story(quick, rest, ending(kept, [1, 0, 0], 1.0)));
        let lesson = Lesson::of(&state, &split()).unwrap();
        assert_eq!((lesson.suspect.as_ref().unwrap().fate, lesson.outcome()), (fate, outcome));
        assert_eq!(lesson.learn.map(|it| (it.solved, it.of)), [(0, 1), (kept, 1)]);
    }
    let log = story(Decision::Dropped, Vec::new(), ending(START, [1, 1, 1], 1.0));
    let idle = Lesson::of(&fold(&log[log.len() - 2..]).0, &split()).unwrap();
    assert_eq!(idle.suspect, None);
    assert_eq!(Lesson::of(&fold(&log[..3]).0, &split()), None);
}

#[test]
fn the_catalogue_has_the_codes_that_are_put_together() {
    fn named<T: Named>(group: &str) -> Vec<String> {
        T::ALL.iter().map(|it| format!("improving.{group}.{}", it.name())).collect()
    }
    let mut codes =
        [named::<Change>("change"), named::<Standing>("standing"), named::<Finding>("finding")]
            .concat();
    let bare = fold(&[began(Purpose::Confirm, &["R"], 1, START)]).0.steps.remove(0);
    let tally = Tally { broken: vec![1], ..Tally::default() };
    for step in [Step { rule: Some("R".into()), tally, ..bare.clone() }, bare] {
        for &purpose in Purpose::ALL {
            for &decision in Decision::ALL {
                let step = Step { purpose, decision: Some(decision), ..step.clone() };
                let (_, name, said) = verdict(&step).unwrap();
                codes.extend([name, said].map(|it: Message| it.code));
            }
        }
    }
    codes.retain(|code| !has_code(code));
    assert_eq!(codes, Vec::<String>::new());
}

#[test]
fn a_verdict_says_no_more_than_was_measured() {
    let verdict_on = |solved: [bool; 2]| {
        let answers = [answered(START, 1, solved[0]), answered(1, 1, solved[1])];
        let log = [
            &[began(Purpose::Confirm, &["R"], 1, START)],
            &answers[..],
            &[judged(Decision::Dropped)],
        ];
        verdict(&fold(&log.concat()).0.steps[0]).unwrap().1.to_string()
    };
    let verdicts = [[false, true], [false, false], [true, false]].map(verdict_on);
    assert_eq!(verdicts, ["Not settled", "Dropped", "Dropped"]);
}

#[test]
fn added_tokens_are_the_servers_count_once_there_is_one() {
    let examples = vec![Example { case: 0, question: "a".repeat(40), answer: "b".repeat(40) }];
    let prompt = Additions { rules: Vec::new(), examples: examples.clone() };
    let pairs = vec![Pair { case: 1, against: START }];
    let counted = |prompt, tokens| {
        let mark = Mark { prompt_tokens: Some(tokens), ..Mark::default() };
        Happening::Answered { prompt, case: 1, mark: mark.into() }
    };
    let began = Happening::Began { purpose: Purpose::Examples, prompt, pairs };
    let log = [began, counted(START, 90), counted(1, 214)];
    for (events, tokens) in [(2, 20), (3, 124)] {
        let state = fold(&log[..events]).0;
        assert_eq!([state.added_tokens(1), state.example_tokens(&examples)], [tokens; 2]);
    }
}
