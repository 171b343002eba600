//! The page's side of the engine's worker, for the views and for `window.reflexion` alike.

use std::pin::pin;

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::{LocalBoxFuture, select};
use reflexion_core::connection::{Connection, Connections, Diagnosis};
use reflexion_core::protocol::{Done, Order, Report, Setting};
use reflexion_core::recipe::{Check, Recipe, json};
use reflexion_core::record::{Advice, Progress, Record, Verdict};
use reflexion_core::text::Message;

use super::conversation::{Conversation, ask, engine};
use super::sandbox;
use crate::browser::storage::notebook;

/// Follows a run.
pub trait Audience {
    /// `record` has one more event. The engine waits for this.
    fn grown<'a>(&'a self, record: &'a Record) -> LocalBoxFuture<'a, ()>;
    fn progress(&self, progress: &Progress);
    /// The person's answer to the question that the record ends on. Dropping it withdraws the question.
    fn listen(&self) -> LocalBoxFuture<'_, Advice>;
}

/// Starts the download, for when the engine is about to be wanted.
pub fn warm_up() {
    wasm_bindgen_futures::spawn_local(engine().map(drop));
}

pub async fn list_models(connection: Connection) -> Result<Vec<String>, Message> {
    match ask(Order::ListModels(connection)).await? {
        Done::Listed(models) => Ok(models),
        other => Err(other.refusal()),
    }
}

pub async fn test_connection(connection: Connection) -> Result<Diagnosis, Message> {
    match ask(Order::TestConnection(connection)).await? {
        Done::Tested(diagnosis) => Ok(diagnosis),
        other => Err(other.refusal()),
    }
}

/// An `llm-rubric` check of `answer`, with the task and the judge of a resolved `recipe`.
pub async fn judge(
    recipe: Recipe,
    answer: String,
    check: Check,
    connections: Connections,
) -> Verdict {
    let setting = Setting { connections: Some(connections), ..Setting::default() };
    let order = Order::Judge(Box::new(recipe), answer, check, setting);
    ask(order).await.unwrap_or_else(Done::Refused).verdict()
}

/// Runs `record` to its end, which comes early if something is sent on `stop`.
/// An `Err` means that the engine could not begin, or was lost; the events so far stand.
pub async fn run(
    record: Record,
    connections: Option<Connections>,
    audience: Option<&dyn Audience>,
    stop: oneshot::Receiver<()>,
) -> Result<Record, Message> {
    let recipe = &record.header.recipe;
    warm_sandbox(recipe);
    let notebook = if recipe.uses_notebook() { notebook::notes().await } else { Vec::new() };
    // A baseline that is stuck ends, as it does in Compare, and is handed over to nobody.
    let attended = audience.is_some() && record.header.retry_of.is_none();
    let setting = Setting { connections, notebook, attended, metered: false };

    let mut conversation = Conversation::open(&Order::Run(json::write(&record), setting)).await?;
    let outbox = conversation.outbox.clone();
    let pass_on_stop = async {
        if stop.await.is_ok() {
            outbox.send(&Order::Stop);
        }
        std::future::pending().await
    };
    let followed = follow(&mut conversation, record, audience);
    select(pin!(followed), pin!(pass_on_stop)).await.factor_first().0
}

/// The download goes on while the model writes.
pub(super) fn warm_sandbox(recipe: &Recipe) {
    let languages = recipe.checks_of(0).filter_map(|check| check.kind.language());
    languages.chain(recipe.self_tests).for_each(sandbox::warm);
}

async fn follow(
    conversation: &mut Conversation,
    mut record: Record,
    audience: Option<&dyn Audience>,
) -> Result<Record, Message> {
    while !record.is_finished() {
        match conversation.next().await? {
            Report::Progress(progress) => _ = audience.inspect(|it| it.progress(&progress)),
            Report::Event(event) => {
                record.events.push(event);
                notebook::learn_from(&record).await;
                if let Some(audience) = audience {
                    audience.grown(&record).await;
                }
                conversation.answer(Done::Fine);
            }
            Report::Listen => {
                let person = audience.ok_or_else(|| Message::new("run.no-person"))?;
                conversation.answer_with(person.listen().map(Done::Said).boxed_local()).await?;
            }
            Report::Done(done) => return Err(done.refusal()),
            report => conversation.serve(report).await?,
        }
    }
    Ok(record)
}
