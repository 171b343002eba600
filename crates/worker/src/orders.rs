//! The worker that runs the engine or performs jobs, as the page orders.

use reflexion_browser::channel::{Inbox, Outbox};
use reflexion_browser::{catalogue, local_day};
use reflexion_core::protocol::{Done, Order, Report};
use reflexion_core::record::Record;
use reflexion_core::text::{Message, date};
use reflexion_engine::trials;

use crate::calls::take_calls;
use crate::world::{Remote, client, remotely};
use crate::{improve, jobs, lab};

/// Does the order that opens each of the page's conversations.
pub fn take_orders() {
    date::follow(local_day);
    take_calls(|outbox, mut inbox| async move {
        if let Some(done) = obey(&outbox, &mut inbox).await.transpose() {
            outbox.send(&Report::Done(done.unwrap_or_else(Done::Refused)));
        }
    });
}

/// Gives the result, unless the order has a way of its own to tell it.
async fn obey(outbox: &Outbox, inbox: &mut Inbox) -> Result<Option<Done>, Message> {
    Ok(Some(match inbox.next().await {
        Some(Order::Job(job)) => jobs::perform(job),
        Some(Order::ListModels(to)) => Done::Listed(client(to).models().await?),
        Some(Order::TestConnection(to)) => Done::Tested(client(to).test().await),
        Some(Order::Run(record, setting)) => {
            let record = Record::read(&record)?;
            let models = record.header.recipe.models();
            setting.connections.iter().try_for_each(|all| all.serve(&models))?;
            catalogue::load_for_model(record.header.recipe.language).await?;
            let work = async |world: &Remote| drop(trials::run(record, world).await);
            remotely(setting, outbox, inbox, work).await;
            return Ok(None);
        }
        Some(Order::Judge(recipe, answer, check, setting)) => {
            catalogue::load_for_model(recipe.language).await?;
            let work = async |world: &Remote| trials::check(&recipe, answer, &check, world).await;
            remotely(setting, outbox, inbox, work).await.map_or_else(Done::crashed, Done::Checked)
        }
        Some(Order::Compare(command)) => {
            lab::obey(command, outbox, inbox).await;
            return Ok(None);
        }
        Some(Order::Improve(command)) => improve::obey(command, outbox, inbox).await?,
        Some(Order::Answer(_) | Order::Stop) | None => Done::crashed(),
    }))
}
