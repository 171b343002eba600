//! The HotpotQA logs of the Reflexion paper, read as they were published.

use std::path::Path;
use std::{env, fs};

use reflexion_core::paper::Log;
use reflexion_core::recipe::{Named, Strategy};
use reflexion_core::record::Outcome;
use reflexion_workbench::paper::{Fate, Logs, run};

fn read(name: &str) -> Log {
    let shared = env::var("REFLEXION_SHARED").expect("REFLEXION_SHARED is set");
    let path = Path::new(&shared).join("data/reflexion-logs").join(name);
    reflexion_import::paper::read(&fs::read(path).unwrap()).unwrap()
}

#[test]
#[ignore = "needs REFLEXION_SHARED, the folder of public test data"]
fn both_logs_give_the_published_counts() {
    let mut logs = Logs::default();
    for (name, strategy, solved, fates, missing) in [
        ("react-reflexion.txt", Strategy::Reflexion, [32, 42, 48, 50, 51], [19, 0, 49, 32], 2),
        ("react-base.txt", Strategy::Retry, [34; 5], [0, 0, 66, 34], 0),
    ] {
        let log = read(name);
        assert_eq!((log.strategy, log.questions.len()), (strategy, 100));
        assert_eq!(log.solved_by_trial(), solved);
        assert_eq!(Vec::from_iter(Fate::ALL.iter().map(|it| it.questions(&log, "").len())), fates);
        let trials = log.questions.iter().flat_map(|question| &question.trials);
        assert_eq!(trials.filter(|entry| entry.is_none()).count(), missing);
        logs.add(log);
    }
    assert_eq!(logs.all().len(), 2);
}

#[test]
#[ignore = "needs REFLEXION_SHARED, the folder of public test data"]
fn every_question_becomes_a_sound_run() {
    for log in ["react-reflexion.txt", "react-base.txt"].map(read) {
        for question in &log.questions {
            let record = run(&log, question, String::new()).verified().unwrap();
            assert_eq!(record.header.recipe.task(0).prompt, question.text);
            let state = record.state();
            let outcome = question.solved_in().map_or(Outcome::Failed, |_| Outcome::Passed);
            assert_eq!((state.outcome(), state.trials.len()), (outcome, question.trials.len()));
            let last = question.trials.iter().flatten().next_back().unwrap();
            assert!(state.memory.iter().map(|lesson| &lesson.text).eq(&last.lessons));
        }
    }
}
