//! The page's side of Improve. The page holds the log and saves it, and the engine's worker adds to it.
//!
//! [`outlook`], then [`create`], then [`run`]. Resuming is [`run`] again, and so is having a
//! [`Wish`] scored. `storage::improvements` lists, loads and imports them.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::pin::pin;
use std::sync::Arc;

use futures::channel::oneshot;
use futures::future::select;
use reflexion_core::connection::Connections;
use reflexion_core::improve::{self, Command, Improvement, Options, Outlook, Plan, Wish};
use reflexion_core::protocol::{Done, Order, Report};
use reflexion_core::recipe::json;
use reflexion_core::record::Progress;
use reflexion_core::text::Message;
use serde_json::{Value, json};

use super::conversation::{Conversation, ask};
use super::experiments::Lock;
use crate::browser::page;
use crate::browser::storage::improvements;

thread_local! {
    /// The seals that were opened by Improves which this page ran and did not save.
    static OPENED: RefCell<BTreeSet<String>> = RefCell::default();
}

/// Follows an Improve.
pub trait Audience {
    /// `improvement` has one more event, which is saved. It may also have those of another tab.
    fn grown(&self, improvement: &Improvement);
    /// News of the call under way. `State::calling` says whose it is, and each event ends it.
    fn progress(&self, progress: &Progress);
}

/// What an Improve of this recipe's `document`, with all its cases, would be. An `Err` is a sentence
/// that says what to add or mend. Nothing is sent or saved.
pub async fn outlook(document: &Value, options: Options) -> Result<Outlook, Message> {
    let mut outlook: Outlook =
        match ask(Order::Improve(json!(Command::Outlook(document.clone(), options)))).await? {
            Done::Gave(outlook) => json::convert(outlook)?,
            other => return Err(other.refusal()),
        };
    outlook.seen_before = seen_before(&outlook).await;
    Ok(outlook)
}

async fn seen_before(outlook: &Outlook) -> usize {
    let mut opened = OPENED.with_borrow(Clone::clone);
    opened
        .extend(improvements::all().await.unwrap_or_default().into_iter().flat_map(|it| it.opened));
    outlook.seals.iter().filter(|seal| opened.contains(*seal)).count()
}

/// Saves a new one. Nothing runs yet. `from` is the experiment that it began from: the replies of
/// that task's versions are reused, and its own serve the next. `improve::models` says which
/// connections it needs.
pub async fn create(
    document: Value,
    options: Options,
    from: Option<String>,
    to: &Connections,
) -> Result<Improvement, Message> {
    let new = planned(document, options, from, to).await?;
    improvements::save(&new, None).await;
    Ok(new)
}

async fn planned(
    document: Value,
    options: Options,
    from: Option<String>,
    to: &Connections,
) -> Result<Improvement, Message> {
    let outlook = outlook(&document, options).await?;
    let mut plan = Plan::new((page::new_id(), page::timestamp()), document, options.seed, outlook);
    let models = improve::models(&plan.read_recipe());
    to.serve(&models)?;
    (plan.model, plan.roster, plan.from) = (to.default.model.clone(), to.roster(&models), from);
    Ok(Improvement::new(plan))
}

/// Goes on with `improvement` until it is finished, pauses, or something is sent on `stop`; its state
/// says which. A `wish` of the person's goes into the log first. An `Err` means that the wish cannot
/// be had, that it runs in another tab, or that the engine could not begin or was lost; the events so
/// far stand. One that is not saved yet, such as a recording, is saved first.
pub async fn run(
    improvement: Improvement,
    wish: Option<Wish>,
    connections: Connections,
    audience: &dyn Audience,
    stop: oneshot::Receiver<()>,
) -> Result<Improvement, Message> {
    let seen = improvement.events.len();
    let (_lock, mut improvement) = taken_up(improvement).await?;
    if let Some(wish) = wish {
        // It names a rule by its place in the prompt that the person saw.
        if improvement.events.len() != seen {
            return Err(Message::new("improve.wish.gone"));
        }
        improvement.grant(&wish)?;
        improvements::save(&improvement, Some(seen)).await;
        audience.grown(&improvement);
    }
    // Another may have opened the same cases while this one was stopped.
    if improvement.state().stop.is_none() {
        let seen_before = seen_before(&improvement.plan.outlook).await;
        if seen_before > improvement.plan.outlook.seen_before {
            Arc::make_mut(&mut improvement.plan).outlook.seen_before = seen_before;
            improvements::save(&improvement, None).await;
        }
    }
    converse(improvement, connections, Some(audience), stop).await
}

/// Runs a new one to its end or its first pause, and saves nothing.
pub async fn once(
    document: Value,
    options: Options,
    to: Connections,
) -> Result<Improvement, Message> {
    let (new, (_never_sent, stop)) =
        (planned(document, options, None, &to).await?, oneshot::channel());
    let ended = converse(new, to, None, stop).await?;
    OPENED.with_borrow_mut(|opened| opened.extend(ended.listing().opened));
    Ok(ended)
}

/// For this tab alone, and as far as any tab has taken it.
async fn taken_up(ours: Improvement) -> Result<(Lock, Improvement), Message> {
    let lock = Lock::take(&ours.plan.id).await.map_err(|_| Message::new("improve.elsewhere"))?;
    match improvements::load(&ours.plan.id).await {
        Ok(Some(saved)) if saved.events.len() >= ours.events.len() => return Ok((lock, saved)),
        Ok(saved) => improvements::save(&ours, saved.map(|it| it.events.len())).await,
        // Where nothing can be saved, it still runs.
        Err(_) => {}
    }
    Ok((lock, ours))
}

/// It is saved as it grows if it has an `audience`.
async fn converse(
    mut improvement: Improvement,
    connections: Connections,
    audience: Option<&dyn Audience>,
    stop: oneshot::Receiver<()>,
) -> Result<Improvement, Message> {
    let command = Command::Run { file: json::write(&improvement), connections };
    let mut conversation = Conversation::open(&Order::Improve(json!(command))).await?;
    let outbox = conversation.outbox.clone();
    let pass_on_stop = async {
        if stop.await.is_ok() {
            outbox.send(&Order::Stop);
        }
        std::future::pending().await
    };
    let follow = async {
        loop {
            match conversation.next().await? {
                Report::Progress(progress) => _ = audience.inspect(|it| it.progress(&progress)),
                Report::Improving(event) => {
                    improvement.events.push(json::convert(event)?);
                    if let Some(audience) = audience {
                        improvements::save(&improvement, Some(improvement.events.len() - 1)).await;
                        audience.grown(&improvement);
                    }
                    conversation.answer(Done::Fine);
                }
                Report::Done(Done::Fine) => return Ok(()),
                Report::Done(done) => return Err(done.refusal()),
                report => conversation.serve(report).await?,
            }
        }
    };
    let ended: Result<(), Message> =
        select(pin!(follow), pin!(pass_on_stop)).await.factor_first().0;
    ended.map(|()| improvement)
}
