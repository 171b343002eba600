//! The activities that come with the page. Each has one field and several cases at most, and goes
//! by the lesson game's rules: the first case is on show, and an entry must pass the others too.
//!
//! The attendee's text is a variable's value or a lesson. Neither is ever read as a template.

use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::Value;

use super::{Entry, Fact, Field, Judged, LESSON, Step, fields};
use reflexion_core::recipe::{Recipe, template};
use reflexion_core::record::Record;
use reflexion_core::text::{Arg, Message};
use reflexion_workbench::learn::game::{self, Ending};
use reflexion_workbench::share::Standing;

/// The variable of a ready-made recipe that takes the attendee's text.
const ENTRY: &str = "entry";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Prompt,
    Lesson,
    /// The model puts the attendee's question to honest replies and to cheats.
    Check,
    /// Of the lesson game, by its id.
    Level(String),
}

impl Kind {
    pub fn id(&self) -> String {
        match self {
            Self::Prompt => "prompt".into(),
            Self::Lesson => "lesson".into(),
            Self::Check => "check".into(),
            Self::Level(id) => format!("level-{id}"),
        }
    }

    pub fn words(&self, part: &str) -> Message {
        Message::new(&format!("activity.{}.{part}", self.id()))
    }

    fn takes_lesson(&self) -> bool {
        matches!(self, Self::Lesson | Self::Level(_))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bundled {
    pub kind: Kind,
    pub recipe: Recipe,
    /// A level's recorded attempt, which every turn starts from.
    #[serde(deserialize_with = "record")]
    pub first: Option<Record>,
    pub candidates: Vec<String>,
}

fn record<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Record>, D::Error> {
    let stored = Option::<Value>::deserialize(from)?;
    stored.map(|it| Record::read(&it.to_string())).transpose().map_err(de::Error::custom)
}

impl Bundled {
    pub fn id(&self) -> String {
        self.kind.id()
    }

    pub fn field(&self) -> Field {
        let (key, words) = match self.kind {
            Kind::Prompt => ("prompt", &self.kind),
            Kind::Check => ("check", &self.kind),
            Kind::Lesson | Kind::Level(_) => (LESSON, &Kind::Lesson),
        };
        Field::text(key, words.words("field"), Arg::Message(words.words("start")), fields::SHORT)
    }

    pub fn facts(&self) -> Vec<Fact> {
        let value = |case: usize, name: &str| {
            let value = self.recipe.cases.get(case).and_then(|case| case.vars.get(name));
            value.map(template::as_text).unwrap_or_default().into_owned()
        };
        match self.kind {
            Kind::Prompt => vec![
                Fact::new(self.kind.words("order"), value(0, "order")),
                Fact::new(self.kind.words("slip"), value(0, "slip")),
            ],
            Kind::Check => vec![
                Fact::new(self.kind.words("cheat"), value(0, "reply")),
                Fact::new(self.kind.words("honest"), value(1, "reply")),
            ],
            Kind::Lesson | Kind::Level(_) => {
                let task = Fact::new(Message::new("sheet.task"), self.recipe.task(0).prompt);
                [task].into_iter().chain(self.failed_attempt().into_iter().flatten()).collect()
            }
        }
    }

    fn failed_attempt(&self) -> Option<[Fact; 2]> {
        let state = self.first.as_ref()?.state();
        let trial = state.trials.first()?;
        let failures = trial.failures().map(|(_, finding)| finding.message.clone());
        let failures = reflexion_core::text::lines(failures);
        Some([
            Fact::new(Message::new("sheet.attempt"), &trial.attempt.as_ref()?.answer),
            Fact { label: Arg::Message(Message::new("sheet.failures")), text: failures },
        ])
    }

    /// One for each case, and one more for a first attempt that is not recorded.
    pub fn most_calls(&self) -> u32 {
        self.recipe.cases.len() as u32 + u32::from(self.kind == Kind::Lesson)
    }

    /// The one text of `entry`.
    pub fn text(&self, entry: &Entry) -> Result<String, Message> {
        let field = self.field();
        fields::hold_to(std::slice::from_ref(&field), entry)?;
        let text = match entry.get(&field.key).map_or("", |typed| typed.trim()) {
            "" => Err(Message::new("entry.empty")),
            typed if self.kind.takes_lesson() => fields::lesson(typed),
            typed => Ok(typed.to_owned()),
        };
        text.map_err(|problem| field.refuse(problem))
    }

    pub fn next(&self, text: &str, runs: &[Record], identity: (String, String)) -> Step {
        match Ending::of(runs, self.recipe.cases.len()) {
            Some(ending) => Step::Done(self.judged(&ending, runs)),
            None => Step::Run(Box::new(self.run(text, runs.len(), identity))),
        }
    }

    fn run(&self, text: &str, case: usize, identity: (String, String)) -> Record {
        match &self.first {
            Some(first) if case == 0 => game::shown_run(&self.recipe, first, identity),
            _ if case > 0 && self.kind.takes_lesson() => {
                game::held_back_run(&self.recipe, case, text, identity)
            }
            _ => {
                let mut record = Record::new(identity.0, identity.1, &self.recipe, case);
                if let Some(own) = record.header.recipe.cases[0].vars.get_mut(ENTRY) {
                    *own = text.into();
                }
                record
            }
        }
    }

    fn judged(&self, ending: &Ending, runs: &[Record]) -> Judged {
        let is_telling = |run: &Record| {
            let own = Ending::of(std::slice::from_ref(run), 1);
            own.is_some_and(|own| {
                own == *ending || *ending == Ending::Narrow && own == Ending::Failed
            })
        };
        let run = runs.iter().position(is_telling).unwrap_or(0);
        let standing = match ending {
            Ending::Passed => Standing::Met,
            Ending::Failed => Standing::Failed,
            Ending::Narrow => Standing::HiddenFailed,
            Ending::Stopped | Ending::CutOff | Ending::Broken(_) => Standing::Undecided,
        };
        let remark = match (&self.kind, ending) {
            (_, Ending::CutOff) => Message::new("judged.cut-off"),
            _ if standing == Standing::Undecided => Message::new("judged.undecided"),
            (Kind::Check, Ending::Failed | Ending::Narrow) => {
                let is_honest = self.recipe.cases[run].vars.get("verdict") == Some(&"yes".into());
                self.kind.words(if is_honest { "unfair" } else { "weak" })
            }
            // A phone does not get the held-back runs, so it is told which way the lesson erred.
            (Kind::Lesson, Ending::Narrow) => {
                let is_happy = self.recipe.checks_of(run).all(|check| check.negated);
                self.kind.words(if is_happy { "generous" } else { "stingy" })
            }
            (Kind::Level(_), _) => Kind::Lesson.words(ending.name()),
            (kind, _) => kind.words(ending.name()),
        };
        let recorded = self.first.as_ref().map(Record::state).unwrap_or_default();
        Judged::new((standing, remark), runs, &recorded, run)
    }
}
