//! The typed messages between the page and its workers. The worker binary holds all that is heavy
//! or could be slow: the engine, the client, the validator, the pattern engine and YAML.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::checks::code;
use crate::compare::view::Export;
use crate::compare::{Design, Pace, Terms};
use crate::files::yaml;
use crate::openai::{Connection, Diagnosis};
use crate::recipe::{Check, Language, Recipe, Vars};
use crate::record::{Advice, Event, Note, Progress, Verdict};
use crate::share::qr::Qr;
use crate::share::{class, link};
use crate::text::Message;

/// From the page.
#[derive(Serialize, Deserialize)]
pub enum Order {
    Job(Job),
    ListModels(Connection),
    TestConnection(Connection),
    /// The record as an export's text. The conversation lasts until its last event.
    Run(String, Setting),
    /// One `llm-rubric` check of one answer, with a resolved recipe's task and judge.
    Judge(Box<Recipe>, String, Check, Setting),
    Compare(Command),
    /// During a run: the answer to an `Event`, an `Ask` or a `Listen`, in their order.
    Answer(Done),
    /// During a run.
    Stop,
}

/// About experiments. Each `String` is the id of one, which the worker opens if it has not yet.
#[derive(Serialize, Deserialize)]
pub enum Command {
    /// Saves a new one and gives its outline. Nothing runs yet.
    Create(Box<Proposal>, Terms),
    /// Runs one to its end without saving it, and gives its totals.
    Once(Box<Proposal>, Pace, Connection),
    /// The file follows. The id is for it if its own is taken. Gives its outline.
    Import(String),
    Outline(String),
    /// Gives its recipe and design, for the forms.
    Setup(String),
    /// Gives a snapshot.
    Look(String),
    /// Takes in what another tab has saved of it, and gives how it stands with storage, unless
    /// another has been opened since.
    Follow(String),
    Adjust(String, Terms),
    /// Writes what storage has refused of it so far. It need not be the open one.
    Store(String),
    /// The conversation lasts until it finishes, pauses or is stopped. The pace becomes its own.
    Run(String, Pace, Connection),
    Pause(String),
    Stop(String),
    /// Takes the runs that ended in an error back to before it.
    Reopen(String),
    /// Gives one run, as an export would hold it.
    Record(String, usize),
    /// The file follows the report.
    Export(String, Export),
}

#[derive(Serialize, Deserialize)]
pub struct Proposal {
    /// An id and the time.
    pub identity: (String, String),
    /// The recipe, not yet validated.
    pub document: Value,
    pub design: Design,
    pub model: String,
    pub notebook: Vec<Note>,
}

/// What the engine has to work with.
#[derive(Default, Serialize, Deserialize)]
pub struct Setting {
    pub connection: Option<Connection>,
    pub notebook: Vec<Note>,
    /// Whether a person is there to ask.
    pub attended: bool,
}

/// From a worker.
#[derive(Serialize, Deserialize)]
pub enum Report {
    Done(Done),
    /// The engine waits for an answer, by which time the event is saved.
    Event(Event),
    Progress(Progress),
    /// The engine's checks go by way of the page, which can end the worker that does them.
    Ask(Job),
    /// The engine waits for the person to answer the question that the log ends on.
    Listen,
}

/// Work that could run away, and so has a deadline.
#[derive(Serialize, Deserialize)]
pub enum Job {
    Check {
        answer: String,
        check: Check,
        vars: Vars,
    },
    Lint(Check),
    /// Lints, and has the sandbox compile the check's own code too.
    Rehearse(Check),
    /// Lists the assertions in a model's reply that parse: distinct, in order, six at most.
    UsableTests {
        language: Language,
        reply: String,
    },
    /// The rest of a job that was [`Done::Deferred`], with the sandbox's report.
    Conclude {
        memo: String,
        report: String,
    },
    ReadYaml(String),
    WriteYaml(Value),
    /// Writes the value into this text, around its comments.
    RewriteYaml(String, Value),
    /// Gives the payload of the link that holds this text.
    Pack(String),
    Unpack(String),
    Qr(String),
    ClassSpreadsheet(Vec<class::Row>),
}

#[derive(Serialize, Deserialize)]
pub enum Done {
    Fine,
    Checked(Verdict),
    YamlRead(yaml::Document),
    YamlWritten(String),
    Text(String),
    Qr(Option<Qr>),
    Listed(Vec<String>),
    Tested(Diagnosis),
    Said(Advice),
    /// The result of a [`Command`].
    Gave(Value),
    Refused(Message),
    /// The job needs the sandbox, which only the page can reach. It never leaves `browser::jobs`.
    Deferred(code::Errand),
}

impl Job {
    /// Only a worker may call this, or the page would link all that it does.
    pub fn perform(self) -> Done {
        match self {
            Job::Check { answer, check, vars } if check.kind.language().is_some() => {
                code::begin(answer, check, &vars).into()
            }
            Job::UsableTests { language, reply } => code::usable_tests(language, &reply).into(),
            Job::Conclude { memo, report } => code::conclude(&memo, &report).into(),
            Job::Check { answer, check, .. } => Done::Checked(crate::checks::run(&answer, &check)),
            Job::Lint(check) => crate::checks::lint(&check).map_or(Done::Fine, Done::Refused),
            Job::Rehearse(check) => match crate::checks::lint(&check) {
                None if check.kind.language().is_some() => code::rehearse(&check).into(),
                objection => code::Step::Objection(objection).into(),
            },
            Job::ReadYaml(text) => yaml::read(&text).map_or_else(Done::Refused, Done::YamlRead),
            Job::WriteYaml(value) => Done::YamlWritten(yaml::write(&value)),
            Job::RewriteYaml(source, value) => Done::YamlWritten(yaml::rewrite(&source, &value)),
            Job::Pack(text) => link::pack(&text).map_or_else(Done::Refused, Done::Text),
            Job::Unpack(payload) => link::unpack(&payload).map_or_else(Done::Refused, Done::Text),
            Job::Qr(link) => Done::Qr(Qr::of(&link)),
            Job::ClassSpreadsheet(rows) => Done::Text(class::spreadsheet(&rows)),
        }
    }

    pub fn deadline_seconds(&self) -> u32 {
        match self {
            Job::Check { .. } | Job::Lint(_) | Job::Rehearse(_) => 2,
            Job::UsableTests { .. } | Job::Conclude { .. } => 10,
            Job::ReadYaml(_) | Job::WriteYaml(_) | Job::RewriteYaml(..) => 60,
            Job::Pack(_) | Job::Unpack(_) | Job::Qr(_) | Job::ClassSpreadsheet(_) => 60,
        }
    }
}

impl From<code::Step> for Done {
    fn from(step: code::Step) -> Self {
        match step {
            code::Step::Sandbox(errand) => Done::Deferred(errand),
            code::Step::Verdict(verdict) => Done::Checked(verdict),
            code::Step::Statements(found) => found.map_or_else(Done::Refused, Done::Listed),
            code::Step::Objection(objection) => objection.map_or(Done::Fine, Done::Refused),
        }
    }
}

impl Done {
    pub fn crashed() -> Self {
        Done::Refused(Message::new("worker.crashed"))
    }

    /// Why this is not the result that was asked for.
    pub fn refusal(self) -> Message {
        match self {
            Done::Refused(message) => message,
            _ => Message::new("worker.crashed"),
        }
    }

    /// As the result of [`Job::Lint`] or [`Job::Rehearse`].
    pub fn complaint(self) -> Option<Message> {
        (!matches!(self, Done::Fine)).then(|| self.refusal())
    }

    /// As the result of [`Job::Check`].
    pub fn verdict(self) -> Verdict {
        match self {
            Done::Checked(verdict) => verdict,
            other => Verdict::error(other.refusal()),
        }
    }
}
