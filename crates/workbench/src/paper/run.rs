//! One question of a log as a run. It holds only what the log does: its calls have no request and no
//! usage, every event is at time 0, and the verdicts are the authors'.

use std::sync::Arc;

use reflexion_core::paper::{Entry, Log, Question};
use reflexion_core::recipe::{Actor, Recipe, template};
use reflexion_core::record::{
    Attempt, Event, Finding, Happening, Lesson, Passage, Path, Record, Reply, Role, Score, Search,
    StopReason, Verdict,
};
use reflexion_core::text::Message;
use reflexion_core::worlds::react;
use serde_json::json;

/// It is for the stage alone. Its recipe only labels it, so it is never to be saved or resumed.
pub fn run(log: &Log, question: &Question, id: String) -> Record {
    let recipe = Recipe::read_unchecked(&json!({
        "prompt": template::literal(&question.text),
        "checks": [{
            "type": "exact-match",
            "name": Message::new("paper.check").to_string(),
            "value": template::literal(&question.expected),
        }],
        "actor": log.actor,
        "strategy": log.strategy,
        "stop": { "max_trials": log.trials },
    }));
    let mut writer = Writer { events: Vec::new(), memory: Vec::new() };
    let mut chosen = None;
    for (number, entry) in (1..).zip(&question.trials) {
        let path = Path::of_trial(number);
        writer.note(&path, Happening::TrialStarted { parent: None });
        if number == 1 && !question.context.is_empty() {
            writer.given(&path, &question.context);
        }
        let Some(entry) = entry else {
            let note = Some(Message::new("paper.no-entry").with("trial", number));
            writer
                .attempted(&path, Attempt { complete: false, note, ..Attempt::new(String::new()) });
            continue;
        };
        chosen = Some(number);
        writer.attempt(&path, log.actor, entry);
        if let Some(next) = question.trials[number as usize..].iter().flatten().next() {
            writer.reflect(number, &next.lessons);
        }
    }
    let solved = question.solved_in().is_some();
    let halt = if solved { StopReason::Passed } else { StopReason::MaxTrials }.into();
    writer.note(&Path::new("stop"), Happening::Stopped { halt, chosen });
    writer.note(&Path::new("finish"), Happening::Finished);

    let mut record = Record::of_resolved(id, String::new(), recipe, 0);
    record.events = writer.events;
    record
}

struct Writer {
    events: Vec<Event>,
    memory: Vec<Lesson>,
}

impl Writer {
    fn note(&mut self, path: &Path, what: Happening) {
        self.events.push(Event { seq: self.events.len(), path: path.clone(), at: 0, what });
    }

    fn reply(&mut self, step: &Path, role: Role, text: String) {
        let (path, reply) = (step.join("call/1"), Arc::new(Reply { text, ..Reply::default() }));
        self.note(&path, Happening::CallStarted { role, request: Arc::default() });
        self.note(&path, Happening::CallFinished { reply });
    }

    fn given(&mut self, trial: &Path, context: &str) {
        // That is the log's own word for it.
        let passages = vec![Passage { title: "Context".into(), text: context.into() }];
        let search = Arc::new(Search { query: String::new(), passages });
        self.note(&trial.join("given"), Happening::Searched { search });
    }

    fn attempted(&mut self, trial: &Path, attempt: Attempt) {
        self.note(&trial.join("attempt"), Happening::Attempted { attempt: Arc::new(attempt) });
    }

    fn attempt(&mut self, trial: &Path, actor: Actor, entry: &Entry) {
        let mut attempt = Attempt::new(entry.answer.clone().unwrap_or_default());
        for (number, turn) in (1..).zip(&entry.moves) {
            let said = react::written(&turn.thought, &turn.action);
            if actor == Actor::React {
                let path = trial.join("move").join(number);
                self.reply(&path, Role::Actor, said);
                self.note(&path, Happening::Moved { turn: Arc::new(turn.clone()) });
            } else {
                self.reply(&trial.join("actor"), Role::Actor, said);
                attempt.thoughts = turn.thought.clone();
            }
        }
        attempt.gave_none = entry.answer.is_none().then(|| Message::new("paper.halted"));
        let verdict = match &attempt.gave_none {
            Some(cause) => Verdict::failed(vec![Finding::new(cause.clone())]),
            None if entry.correct => Verdict::passed(),
            None => Verdict::failed(vec![Finding::new(Message::new("paper.incorrect"))]),
        };
        let score = Score { passed: entry.correct, value: verdict.score };
        self.attempted(trial, attempt);
        self.note(&trial.join("check/1"), Happening::Checked { hidden: false, verdict });
        self.note(&trial.join("score"), Happening::Scored { score });
    }

    /// A log lists the lessons that a trial began with, so those `next` that are new were written now.
    /// That can be two or none, and an old one may be gone.
    fn reflect(&mut self, trial: u32, next: &[String]) {
        let mut old = self.memory.clone();
        let lesson = |text: &String| match old.iter().position(|known| known.text == *text) {
            Some(at) => old.remove(at),
            None => Lesson { trial, text: text.clone() },
        };
        let lessons: Vec<_> = next.iter().map(lesson).collect();
        let new = lessons.iter().filter(|it| it.trial == trial).map(|it| it.text.as_str());
        let (lesson, path) = (Vec::from_iter(new).join("\n\n"), Path::of_trial(trial));
        if !lesson.is_empty() {
            self.reply(&path.join("reflector"), Role::Reflector, lesson.clone());
            self.note(&path.join("lesson"), Happening::Reflected { lesson, edited: false });
        }
        if lessons != self.memory {
            self.note(&path.join("memory"), Happening::Remembered { lessons: lessons.clone() });
            self.memory = lessons;
        }
    }
}
