//! The typed messages between the page and its workers. The worker binary holds all that is heavy
//! or could be slow: the engine, the client, the validator, the pattern engine and YAML.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::connection::{Connection, Connections, Diagnosis, Roster};
use crate::experiment::failures::{Correction, Query};
use crate::experiment::versions::{self, Succession};
use crate::experiment::view::Export;
use crate::experiment::{Design, Pace, Terms};
use crate::link::qr::Qr;
use crate::recipe::{Check, Document, Language, Recipe, Vars};
use crate::record::{Advice, Event, Note, Progress, Verdict};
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
    /// An [`improve::Command`](crate::improve::Command). As a `Value`, its types stay out of the first load.
    Improve(Value),
    /// During a run: the answer to an `Event`, an `Ask`, a `Listen` or a `Leave`, in their order.
    Answer(Done),
    /// During a run.
    Stop,
}

/// About experiments. Each `String` is the id of one, which the worker opens if it has not yet.
#[derive(Serialize, Deserialize)]
pub enum Command {
    /// Saves a new one, unless a saved one will do, and says what was made. Nothing runs yet.
    Create(Box<Proposal>, Terms, Box<Succession>),
    /// Says what that would reuse, if anything. The proposal has a sample of so many cases.
    Forecast(Box<Proposal>, usize, Box<Succession>),
    /// Takes its runs as far as saved replies go.
    Rescore(String),
    /// Changes a label and scores that case again. Gives the case.
    Correct(String, Correction),
    /// Gives an overview of the versions of its task.
    Versions(String, versions::Query),
    /// Runs one to its end without saving it, and gives its totals.
    Once(Box<Proposal>, Pace, Connections),
    /// The file follows. The id is for it if its own is taken. Gives its outline, and the ids of
    /// the other versions that came with it.
    Import(String),
    Outline(String),
    /// Gives its recipe and design, for the forms.
    Setup(String),
    /// Gives a snapshot.
    Look(String),
    /// Gives a window on its failures.
    Failures(String, Query),
    /// Takes in what another tab has saved of it, and gives how it stands with storage, unless
    /// another has been opened since.
    Follow(String),
    Adjust(String, Terms),
    /// Writes what storage has refused of it so far. It need not be the open one.
    Store(String),
    /// The conversation lasts until it finishes, pauses or is stopped. The pace becomes its own.
    Run(String, Pace, Connections),
    Pause(String),
    Stop(String),
    /// Takes the runs that ended in an error back to before it.
    Reopen(String),
    /// Gives one run, as an export would hold it.
    Record(String, usize),
    /// The file follows the report, which says how many of the task's other versions had no room in
    /// it. Those with these ids are not wanted.
    Export(String, Export, Vec<String>),
}

#[derive(Serialize, Deserialize)]
pub struct Proposal {
    /// An id and the time.
    pub identity: (String, String),
    /// The recipe, not yet validated.
    pub document: Value,
    pub design: Design,
    pub model: String,
    pub roster: Roster,
    pub notebook: Vec<Note>,
}

/// What the engine has to work with.
#[derive(Default, Serialize, Deserialize)]
pub struct Setting {
    pub connections: Option<Connections>,
    pub notebook: Vec<Note>,
    /// Whether a person is there to ask.
    pub attended: bool,
    /// Whether each request to a model waits for the page's leave.
    pub metered: bool,
}

/// From a worker.
#[derive(Serialize, Deserialize)]
pub enum Report {
    Done(Done),
    /// The engine waits for an answer, by which time the event is saved.
    Event(Event),
    /// The same for an [`improve::Event`](crate::improve::Event).
    Improving(Value),
    Progress(Progress),
    /// The engine's checks go by way of the page, which can end the worker that does them.
    Ask(Job),
    /// The engine waits for the person to answer the question that the log ends on.
    Listen,
    /// The engine waits for an answer, and then sends one request to a model.
    Leave,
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
    /// Gives the text that a template with tags comes to.
    Fill(String, Vars),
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
}

#[derive(Serialize, Deserialize)]
pub enum Done {
    Fine,
    Checked(Verdict),
    YamlRead(Document),
    YamlWritten(String),
    Text(String),
    Qr(Option<Qr>),
    Listed(Vec<String>),
    Tested(Diagnosis),
    Said(Advice),
    /// The result of a [`Command`].
    Gave(Value),
    Refused(Message),
    /// The job needs the sandbox, which only the page can reach. It never leaves the page's queue of jobs.
    Deferred(Errand),
}

impl Job {
    pub fn deadline_seconds(&self) -> u32 {
        match self {
            Job::Check { .. } | Job::Lint(_) | Job::Rehearse(_) | Job::Fill(..) => 2,
            Job::UsableTests { .. } | Job::Conclude { .. } => 10,
            Job::ReadYaml(_) | Job::WriteYaml(_) | Job::RewriteYaml(..) => 60,
            Job::Pack(_) | Job::Unpack(_) | Job::Qr(_) => 60,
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

/// Work for the sandbox. The page hands `order` to it, and `memo` with its report to [`Job::Conclude`].
#[derive(Debug, Serialize, Deserialize)]
pub struct Errand {
    pub language: Language,
    pub order: String,
    pub memo: String,
}
