//! The page's commands about experiments.

use reflexion_browser::channel::{Inbox, Outbox};
use reflexion_browser::{blobs, catalogue, site};
use reflexion_core::experiment::Spent;
use reflexion_core::experiment::versions::Made;
use reflexion_core::experiment::view::{Export, Outline, RECORDED};
use reflexion_core::protocol::{Command, Done, Proposal, Report};
use reflexion_core::recipe::json;
use reflexion_core::text::{Locale, Message};
use reflexion_engine::compare::archive::Entry;
use reflexion_engine::compare::report::{self, spreadsheet};
use reflexion_engine::compare::{Experiment, Gate, Plan};
use serde_json::{Value, json};
use web_sys::Blob;

use super::bench::sit;
use super::files;
use super::open::{Open, fresh, halt, is_displaced, open, run, store};
use super::shelf::Shelf;
use super::versions::{self, Line};

const RECORDED_SET: &str = "sets/constrained-writing/recipe.json";

pub async fn obey(command: Command, outbox: &Outbox, inbox: &mut Inbox) {
    let mut file = None;
    let result = perform(command, outbox, inbox, &mut file).await;
    outbox.send(&Report::Done(result.map_or_else(Done::Refused, Done::Gave)));
    file.inspect(|file| outbox.attach(file));
}

async fn perform(
    command: Command,
    outbox: &Outbox,
    inbox: &mut Inbox,
    file: &mut Option<Blob>,
) -> Result<Value, Message> {
    Ok(match command {
        Command::Create(proposal, terms, succession) => {
            let (open, next) = versions::create(*proposal, terms, *succession).await?;
            json!(Made { outline: outline(&open).await, next })
        }
        Command::Forecast(proposal, cases, succession) => {
            json!(versions::forecast(*proposal, cases, *succession, Line(outbox, inbox)).await?)
        }
        Command::Rescore(id) => {
            let pace = fresh(&id).await?.shelf.experiment.terms.borrow().pace;
            run(&id, pace, None, outbox, inbox).await?.into()
        }
        Command::Correct(id, correction) => {
            json!(versions::correct(&id, correction, Line(outbox, inbox)).await?)
        }
        Command::Versions(id, query) => {
            load_readers_language().await;
            json!(versions::overview(&id, query, Line(outbox, inbox)).await?)
        }
        Command::Once(proposal, pace, connection) => {
            let experiment = proposed(*proposal)?;
            let gate = Gate::new(pace, experiment.spent.clone(), false);
            sit(&experiment, None, &gate, Some(connection), outbox, inbox).await?;
            report::totals(&experiment)
        }
        Command::Import(spare_id) => {
            let (open, others) = files::import(inbox.attachment().await, spare_id).await?;
            json!((outline(&open).await, others))
        }
        Command::Outline(id) => json!(outline(&*fresh(&id).await?).await),
        // Its task set is the same task, without the slow pace that it was recorded at.
        Command::Setup(id) if id == RECORDED => json::parse(&site::text(RECORDED_SET).await?)?,
        Command::Setup(id) => report::setup(&open(&id).await?.shelf.experiment),
        Command::Look(id) => {
            let (open, lack) = (open(&id).await?, load_readers_language().await);
            let mut snapshot = open.snapshot();
            snapshot.notes.extend(lack);
            json!(snapshot)
        }
        Command::Failures(id, query) => {
            let open = open(&id).await?;
            load_readers_language().await;
            json!(report::failures(&open.shelf.experiment, &query))
        }
        Command::Follow(id) if is_displaced(&id) => Value::Null,
        Command::Follow(id) => json!(open(&id).await?.shelf.saving()),
        Command::Adjust(id, terms) => {
            let shelf = &open(&id).await?.shelf;
            shelf.experiment.terms.replace(terms);
            shelf.save_listing().await;
            Value::Null
        }
        Command::Store(id) => store(&id).await?.into(),
        Command::Run(id, pace, to) => run(&id, pace, Some(to), outbox, inbox).await?.into(),
        Command::Pause(ref id) | Command::Stop(ref id) => {
            halt(id, matches!(command, Command::Stop(_)));
            Value::Null
        }
        Command::Reopen(id) => {
            let shelf = &fresh(&id).await?.shelf;
            for run in shelf.experiment.errors() {
                shelf.save(run, shelf.experiment.reopen(run, shelf.load(run).await?)).await;
            }
            Value::Null
        }
        Command::Record(id, run) => {
            let shelf = &open(&id).await?.shelf;
            json!(shelf.experiment.plan.record(run, shelf.load(run).await?))
        }
        Command::Export(id, Export::Archive, binned) => {
            let (text, left_out) = files::export(&open(&id).await?.shelf, &binned).await?;
            *file = Some(blobs::blob(&text));
            left_out.into()
        }
        Command::Export(id, kind, _) => {
            *file = Some(blobs::blob(&export(&open(&id).await?.shelf, kind).await?));
            Value::Null
        }
    })
}

/// Fetches the interface's language, for what is about to be worded here. If that cannot be had, the
/// words are English, and this gives the notice that says so.
async fn load_readers_language() -> Option<Message> {
    loop {
        let locale = Locale::readers();
        let came = catalogue::load(locale).await;
        // Another may have been chosen meanwhile.
        if locale == Locale::readers() {
            let notice = Message::new("language-menu.results-unreachable");
            return (!came).then(|| notice.with("language", locale.own_name()));
        }
    }
}

async fn outline(open: &Open) -> Outline {
    load_readers_language().await;
    report::outline(&open.shelf.experiment.plan)
}

pub(super) fn proposed(proposal: Proposal) -> Result<Experiment, Message> {
    let Proposal { identity, document, design, model, roster, notebook } = proposal;
    let plan = Plan::new(identity, &document, design, model, notebook)?.on(roster)?;
    Ok(Experiment::new(plan, Spent::default()))
}

async fn export(shelf: &Shelf, kind: Export) -> Result<String, Message> {
    let lens = &shelf.experiment.terms.borrow().lens();
    match kind {
        Export::Table => {
            let mut writer = spreadsheet::Writer::new(&shelf.experiment, &lens.prices);
            let add = |entry: &str| Entry::read(entry).map(|one| writer.add(one.run, one.events));
            shelf.each(add).await.map(|()| writer.finish())
        }
        _ => {
            // A report names the language that it is in.
            if load_readers_language().await.is_some() {
                Locale::English.set_readers();
            }
            Ok(report::file(&shelf.experiment, lens, kind))
        }
    }
}
