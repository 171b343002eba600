//! A run that logs no event and sends no request without its overseer's word.

use futures::StreamExt;
use futures::channel::mpsc::UnboundedReceiver;
use futures::future::{Either, select};
use reflexion_core::connection::Connections;
use reflexion_core::protocol::{Done, Order, Report, Setting};
use reflexion_core::recipe::json;
use reflexion_core::record::{Advice, Happening, Record};
use reflexion_core::text::Message;

use super::conversation::Conversation;
use super::runner;

/// What the overseer says to an event, or to a request for leave.
pub enum Word {
    GoOn,
    /// The run stops, and its last events follow.
    Stop,
}

/// Runs `record`, and has `tell` hear each event, each request for leave and all progress. Any
/// question to a person gets `advice`. Closing `words` ends the run, and nothing more is told.
/// An `Err` means that the engine could not begin, or was lost.
pub async fn run(
    record: Record,
    connections: Connections,
    advice: Advice,
    tell: impl Fn(Report),
    mut words: UnboundedReceiver<Word>,
) -> Result<(), Message> {
    runner::warm_sandbox(&record.header.recipe);
    let attended = record.header.recipe.roles.reflector.human;
    let setting =
        Setting { connections: Some(connections), notebook: Vec::new(), attended, metered: true };
    let mut conversation = Conversation::open(&Order::Run(json::write(&record), setting)).await?;
    loop {
        // No word comes unasked, so one that comes first is the end of them.
        let report = match select(words.next(), Box::pin(conversation.next())).await {
            Either::Left(_) => None,
            Either::Right((report, _)) => Some(report?),
        };
        match report {
            None => return abandon(conversation, false).await,
            Some(Report::Done(done)) => return Err(done.refusal()),
            Some(Report::Listen) => conversation.answer(Done::Said(advice.clone())),
            Some(report @ Report::Progress(_)) => tell(report),
            Some(report @ (Report::Event(_) | Report::Leave)) => {
                let is_last = ends_run(&report);
                tell(report);
                match words.next().await {
                    _ if is_last => {}
                    None => return abandon(conversation, true).await,
                    Some(Word::Stop) => conversation.outbox.send(&Order::Stop),
                    Some(Word::GoOn) => {}
                }
                conversation.answer(Done::Fine);
                if is_last {
                    return Ok(());
                }
            }
            Some(report) => conversation.serve(report).await?,
        }
    }
}

/// Stops the run and sees it out, so that the worker lets go of it. A stopped run sends no request,
/// whatever leave it is given.
async fn abandon(mut conversation: Conversation, owes_answer: bool) -> Result<(), Message> {
    conversation.outbox.send(&Order::Stop);
    if owes_answer {
        conversation.answer(Done::Fine);
    }
    while let Ok(report) = conversation.next().await {
        let is_last = ends_run(&report);
        if conversation.serve(report).await.is_err() || is_last {
            break;
        }
    }
    Ok(())
}

fn ends_run(report: &Report) -> bool {
    match report {
        Report::Event(event) => event.what == Happening::Finished,
        other => matches!(other, Report::Done(_)),
    }
}
