use proptest::{collection, prop_assert, proptest};
use reflexion_core::paper::Entry;

use super::*;

const REFLEXION: &str = include_str!("../../../../tests/fixtures/paper/react-reflexion.txt");
const BASE: &str = include_str!("../../../../tests/fixtures/paper/react-base.txt");
const THOUGHT: &str = include_str!("../../../../tests/fixtures/paper/chain-of-thought.txt");

fn log(text: &str) -> Log {
    read(text.as_bytes()).unwrap()
}

fn refusal(text: &str) -> String {
    read(text.as_bytes()).unwrap_err().to_string()
}

/// Each question's trials: the answer, `halted`, or `-` where there is no entry.
fn answers(log: &Log) -> Vec<String> {
    let answer = |entry: &Option<Entry>| match entry {
        Some(entry) => entry.answer.clone().unwrap_or("halted".into()),
        None => "-".into(),
    };
    log.questions.iter().map(|it| Vec::from_iter(it.trials.iter().map(answer)).join(" ")).collect()
}

/// A trial in which all of `entries` are incorrect.
fn trial(number: usize, entries: &[String]) -> String {
    let summary = format!("Trial summary: Correct: 0, Incorrect: {}", entries.len());
    let headings = "--- BEGIN CORRECT AGENTS ---\n--- BEGIN INCORRECT AGENTS ---";
    format!("BEGIN TRIAL {number}\n{summary}\n{headings}\n{}", entries.concat())
}

const STEPS: &str = "Thought: Hm.\nAction: Finish[no]\nObservation: Answer is INCORRECT";

#[test]
fn entries_are_gathered_by_question() {
    let log = log(REFLEXION);
    assert_eq!((log.actor, log.strategy), (Actor::React, Strategy::Reflexion));
    assert_eq!(answers(&log), ["Ösk", "1840 1871", "books papers posters", "halted - halted"]);
    assert_eq!(log.solved_by_trial(), [1, 2, 2]);

    let lighthouse = &log.questions[1];
    assert_eq!(lighthouse.text, "In what year did the builder of the Tarn lighthouse die?");
    assert_eq!((lighthouse.expected.as_str(), lighthouse.solved_in()), ("1871", Some(2)));
    let entry =
        |question: usize, trial: usize| log.questions[question].trials[trial].clone().unwrap();
    assert_eq!(entry(2, 1).lessons, ["I guessed. I should search first.", "I should not guess."]);
    assert_eq!(entry(0, 0).moves[0].observation, "Velmora is a market town.\nIt lies on the Ösk.");
    assert_eq!(Vec::from_iter(entry(3, 0).moves.iter().map(|it| it.refused)), [false, true]);
}

#[test]
fn an_entry_under_two_headings_is_one_trial() {
    let log = log(BASE);
    assert_eq!((log.strategy, log.solved_by_trial()), (Strategy::Retry, vec![1, 1, 1]));
    assert_eq!(answers(&log)[1], "1840 1840 1840");
}

#[test]
fn a_chain_of_thought_has_its_context_and_its_lessons() {
    let log = log(THOUGHT);
    assert_eq!((log.actor, log.strategy), (Actor::ChainOfThought, Strategy::Reflexion));
    assert_eq!(answers(&log), ["Ösk", "1840 1871"]);
    assert_eq!(log.questions[0].context, "Velmora is a market town.\n\nIt lies on the Ösk.");
    let lessons = &log.questions[1].trials[1].as_ref().unwrap().lessons;
    assert_eq!(lessons, &["I gave the year of the building, not of her death."]);
}

#[test]
fn every_layout_of_an_entry_is_read() {
    use Strategy::*;
    let order = "Solve a question answering task as follows.";
    let list = "You have attempted to answer it before.\nReflections:\n- One.\n- Two.";
    let earlier = "Thought: Old.\nAction: Finish[old]\nObservation: Answer is INCORRECT";
    let copy = format!(
        "You have attempted to answer it. Below is the last trial you attempted.\nQuestion: Why?\n{earlier}\n(END PREVIOUS TRIAL)"
    );
    let both = format!("{copy}\n\nThe following reflection(s) give a plan.\nReflections:\n- One.");
    let task = "Relevant Context: A.\n\nB.\nQuestion: Why?";
    for (before, after, context, lessons, strategy) in [
        ("Context: \nQuestion: Why?".into(), String::new(), "", "", Retry),
        ("Context: A.\n\nB. Question: Why?".into(), String::new(), "A.\n\nB.", "", Retry),
        (
            "Context: A Question: B.\nQuestion: Why?".into(),
            String::new(),
            "A Question: B.",
            "",
            Retry,
        ),
        ("Question: Why?".into(), "Reflections: \n".into(), "", "", Retry),
        ("Question: Why?".into(), "Reflections: One.\nTwo.\n".into(), "", "One. Two.", Reflexion),
        ("Question: Why?".into(), format!("Reflections: \n{earlier}\n"), "", "", LastAttempt),
        (format!("{order}\n{task}"), String::new(), "A.\n\nB.", "", Retry),
        (format!("{order}\n{list}\n\n{task}"), String::new(), "A.\n\nB.", "One. Two.", Reflexion),
        (format!("{order}\n{list}\n\nQuestion: Why?"), String::new(), "", "One. Two.", Reflexion),
        (format!("{order}\n{copy}\n\n{task}"), String::new(), "A.\n\nB.", "", LastAttempt),
        (format!("{order}\n{both}\n\n{task}"), String::new(), "A.\n\nB.", "One.", Reflexion),
    ] {
        let text = trial(1, &[format!("{before}\n{STEPS}\n{after}Correct answer: yes\n")]);
        let log = log(&text);
        let (question, entry) = (&log.questions[0], log.questions[0].trials[0].as_ref().unwrap());
        assert_eq!((&*question.text, &*question.context), ("Why?", context), "{text}");
        assert_eq!((&*entry.lessons.join(" "), log.strategy), (lessons, strategy), "{text}");
        assert_eq!(answers(&log), ["no"], "{text}");
    }
}

#[test]
fn line_ends_and_byte_order_marks_make_no_difference() {
    for text in [REFLEXION, BASE, THOUGHT] {
        let marked = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
        let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let others =
            [text.replace('\n', "\r"), text.replace('\n', " \n"), text.trim().into(), marked];
        for bytes in others.into_iter().map(String::into_bytes).chain([utf16]) {
            assert_eq!(read(&bytes), Ok(log(text)));
        }
    }
}

#[test]
fn a_damaged_or_foreign_file_is_refused_with_its_line() {
    let changed = |from, to| REFLEXION.replacen(from, to, 1);
    let until = |mark| REFLEXION[..REFLEXION.find(mark).unwrap()].to_owned();
    for (text, wanted) in [
        ("\nDear diary,\n".into(), "Line 2 has “Dear diary,” where a log has “BEGIN TRIAL 1”."),
        (until("Observation 2"), "The file ends at line 14, before “Correct answer:”."),
        (until("Question: What does"), "Line 4 says “Incorrect: 2”, but the trial lists 1."),
        (changed("Correct: 1", "Correct: one"), "Line 4 has “Trial summary: Correct: one"),
        (changed("Action 1: Search[Velmora]\n", ""), "Line 10 has “Observation 1: Velmora is"),
        (changed("Correct answer: 1871\n", ""), "Line 28 has “Question: What"),
        (changed("BEGIN TRIAL 2", "BEGIN TRIAL 3"), "where a log has “BEGIN TRIAL 2”."),
        (changed("is CORRECT", "is INCORRECT"), "The entry at line 8 stands under “BEGIN CORRECT"),
        (REFLEXION.trim_end().trim_end_matches("enn").into(), "has a different correct answer"),
        (changed("Quill Press", "Quail Press"), "is not among those of the earlier trials"),
        (trial(1, &[]), "The trial at line 2 lists no questions."),
    ] {
        assert!(refusal(&text).contains(wanted), "{wanted}: {}", refusal(&text));
    }
}

#[test]
fn a_log_that_contradicts_itself_is_refused() {
    let first = &THOUGHT[..THOUGHT.find("BEGIN TRIAL 2").unwrap()];
    let entry = |steps: &str| {
        [format!("Question: Which river runs through Velmora?\n{steps}\nCorrect answer: the Ösk\n")]
    };
    let code =
        |steps| read((first.to_owned() + &trial(2, &entry(steps))).as_bytes()).unwrap_err().code;
    assert_eq!(code(STEPS), "paper.unsolved-again");
    assert_eq!(
        code("Thought 1: Hm.\nAction 1: Search[it]\nObservation 1: No."),
        "paper.two-actors"
    );
}

#[test]
fn a_log_cut_at_any_line_is_refused_or_has_whole_trials() {
    for text in [REFLEXION, BASE, THOUGHT] {
        let whole = log(text).solved_by_trial();
        for (end, _) in text.match_indices('\n').skip(1) {
            match read(&text.as_bytes()[..end]) {
                Ok(log) => assert_eq!(log.solved_by_trial(), whole[..log.trials], "at byte {end}"),
                Err(cause) => assert!(cause.args.contains_key("line"), "{cause}"),
            }
        }
    }
}

#[test]
fn a_log_past_a_limit_is_refused() {
    let entry = |n: usize| format!("Question: {n}?\n{STEPS}\nCorrect answer: yes\n");
    let questions = |count| trial(1, &Vec::from_iter((0..count).map(entry)));
    let trials = |count| String::from_iter((1..=count).map(|number| trial(number, &[entry(0)])));
    let lessons = |count| {
        let told = format!("Reflections: {}Correct", "More.\n".repeat(count));
        trial(1, &[entry(0).replace("Correct", &told)])
    };
    let limits: [(&dyn Fn(usize) -> String, usize); 3] =
        [(&questions, MAX_QUESTIONS), (&trials, MAX_TRIALS), (&lessons, MAX_STEPS)];
    for (text, limit) in limits {
        assert!(read(text(limit).as_bytes()).is_ok());
        assert_eq!(read(text(limit + 1).as_bytes()).unwrap_err().code, "paper.too-large");
    }
}

proptest! {
    #[test]
    fn lines_in_any_order_give_a_log_or_a_line(swaps in collection::vec((0..200usize, 0..200usize), 1..4)) {
        for text in [REFLEXION, THOUGHT] {
            let mut lines: Vec<_> = text.lines().collect();
            let count = lines.len();
            swaps.iter().for_each(|(a, b)| lines.swap(a % count, b % count));
            match read(lines.join("\n").as_bytes()) {
                Ok(log) => prop_assert!(log.questions.iter().all(|it| it.trials.len() <= log.trials)),
                Err(cause) => prop_assert!(cause.args.contains_key("line")),
            }
        }
    }
}
