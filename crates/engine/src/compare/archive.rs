//! An experiment as a file: its plan, its terms, what it has spent, and the events of its runs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::{Experiment, Plan, Status};
use reflexion_core::experiment::{Prices, Settings, Terms, price};
use reflexion_core::recipe::{Place, Problem, json};
use reflexion_core::record::Event;
use reflexion_core::text::{Message, excerpt};

/// The events of one run, as the file and the browser's storage hold them.
#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub run: usize,
    pub events: Vec<Event>,
}

impl Entry {
    pub fn read(text: &str) -> Result<Self, Message> {
        json::parse_stored(text).map_err(|cause| match Self::run_of(text) {
            Ok(run) => damaged_run(run, cause),
            Err(_) => damaged(cause),
        })
    }

    /// Without parsing its events.
    pub fn run_of(text: &str) -> Result<usize, Message> {
        let keys: BTreeMap<String, &RawValue> = shallow(text)?;
        shallow(keys.get("run").map_or("null", |run| run.get()))
    }

    /// Verifies it, and has `experiment` note how far that run has come. Gives the run's number.
    pub fn take_in(self, experiment: &Experiment) -> Result<usize, Message> {
        if experiment.statuses().get(self.run) != Some(&Status::Waiting) {
            return Err(out_of_place(self.run));
        }
        self.update(experiment)
    }

    /// The same for a run that `experiment` may know an earlier state of.
    pub fn update(self, experiment: &Experiment) -> Result<usize, Message> {
        let Self { run, events } = self;
        if run >= experiment.plan.runs() {
            return Err(out_of_place(run));
        }
        let record = experiment.plan.record(run, events).verified();
        experiment.note(run, &record.map_err(|cause| damaged_run(run, cause))?);
        Ok(run)
    }
}

/// Writes the file an [`Entry`] at a time.
pub struct Writer(String);

impl Writer {
    pub fn new(experiment: &Experiment) -> Self {
        let (plan, terms) =
            (json::write(&experiment.plan), json::write(&*experiment.terms.borrow()));
        let (plan, terms) = (&plan[..plan.len() - 1], &terms[1..terms.len() - 1]);
        let spent = json::write(&experiment.spent.get());
        Self(format!("{plan},{terms},\"spent\":{spent},\"runs\":["))
    }

    pub fn add(&mut self, entry: &str) {
        let comma = if self.0.ends_with('[') { "" } else { "," };
        self.0.extend([comma, "\n", entry]);
    }

    pub fn finish(self) -> String {
        self.0 + "\n]}\n"
    }

    /// The bytes so far.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// With the files of other `versions` of its task inside it.
    pub fn finish_with(self, versions: &[String]) -> String {
        match versions.is_empty() {
            true => self.finish(),
            false => self.0 + "\n],\"versions\":[\n" + &versions.join(",") + "]}\n",
        }
    }
}

/// The files of the other versions inside a file.
pub fn versions_in(text: &str) -> Result<Vec<&str>, Message> {
    let keys: BTreeMap<String, &RawValue> = shallow(text.trim_start_matches('\u{FEFF}'))?;
    let inside: Vec<&RawValue> =
        shallow(keys.get("versions").copied().map_or("[]", RawValue::get))?;
    Ok(inside.into_iter().map(RawValue::get).collect())
}

/// Reads and verifies a whole file. Gives the experiment, and the text of each run's [`Entry`].
pub fn read(text: &str) -> Result<(Experiment, BTreeMap<usize, String>), Message> {
    // Parsed all at once, the runs would take ten times the file's size.
    let mut keys: BTreeMap<String, &RawValue> = shallow(text.trim_start_matches('\u{FEFF}'))?;
    let runs = keys.remove("runs");
    keys.remove("versions");
    let parse = |(key, raw): (String, &RawValue)| Ok((key, json::parse_stored(raw.get())?));
    let keys: Result<Map<_, _>, _> = keys.into_iter().map(parse).collect();
    let mut document = Value::Object(keys.map_err(damaged)?);
    let [spent, pace, prices, baseline] =
        ["spent", "pace", "prices", "baseline"].map(|key| document[key].take());
    let experiment = Experiment::new(Plan::read(document)?, json::convert(spent).map_err(damaged)?);
    experiment.terms.replace(terms(pace, prices, baseline).map_err(damaged)?);

    let entries: Vec<&RawValue> = shallow(runs.map_or("null", RawValue::get))?;
    let take_in =
        |raw: &RawValue| Ok((Entry::read(raw.get())?.take_in(&experiment)?, raw.get().into()));
    let entries = entries.into_iter().map(take_in).collect::<Result<_, Message>>()?;
    Ok((experiment, entries))
}

/// Each may be left out. A cap that cannot be read must not pass for no cap.
fn terms(pace: Value, prices: Value, baseline: Value) -> Result<Terms, Message> {
    let (Settings { pace, .. }, problems) = Settings::read(&pace, Place::at("/pace"));
    if !problems.is_empty() {
        return Err(Problem::listed(&problems));
    }
    let prices = json::convert::<Option<Prices>>(prices)?.unwrap_or_default();
    if prices.values().flatten().any(|given| price(&(*given).into()).is_none()) {
        return Err(Message::new("compare.bad-price"));
    }
    Ok(Terms { pace, prices, baseline: json::convert(baseline)? })
}

fn shallow<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Message> {
    let misshapen =
        |error| Message::new("json.shape").with("detail", excerpt(&format!("{error}"), 300));
    serde_json::from_str(text).map_err(misshapen).map_err(damaged)
}

fn out_of_place(run: usize) -> Message {
    damaged(Message::new("compare.run-out-of-place").with("run", run))
}

fn damaged_run(run: usize, cause: Message) -> Message {
    damaged(Message::new("compare.in-run").with("run", run).with_message("cause", cause))
}

fn damaged(cause: Message) -> Message {
    Message::new("compare.damaged").with_message("cause", cause)
}
