//! The loop that works the host: take the mail, save, and only then tell, run and draw.

use std::cell::RefCell;
use std::collections::BTreeMap;

use futures::channel::mpsc::{self, UnboundedReceiver, UnboundedSender};
use futures::{FutureExt, StreamExt};
use js_sys::Date;
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::connection::Connections;
use reflexion_core::protocol;
use reflexion_core::text::Message;
use reflexion_room::host::{Command, Host, Input, JobId, Now, Order, Report};

use super::seat::Seat;
use super::{Hosting, Phase, access, store};
use crate::browser::page;
use crate::browser::workers::metered::{self, Word};
use crate::room::relay::{Heard, Relay};

/// The most mail in one step, so that a crowd at the door does not hold up the page.
const BATCH: usize = 24;
/// For so many beats a closed room still answers, for the phones that missed its end.
const FAREWELL: u32 = 120;

enum Mail {
    Input(Input),
    /// The tab's connections may have changed.
    Reconnect,
}

thread_local! {
    /// Of the room that this tab serves.
    static MAILBOX: RefCell<Option<UnboundedSender<Mail>>> = RefCell::default();
}

pub fn command(command: Command) {
    post(Mail::Input(Input::Command(command)));
}

pub fn reconnect() {
    post(Mail::Reconnect);
}

fn post(mail: Mail) {
    MAILBOX.with_borrow(|mailbox| _ = mailbox.as_ref().map(|it| it.unbounded_send(mail)));
}

pub fn now() -> Now {
    Now { ms: Date::now() as u64, iso: page::timestamp() }
}

#[derive(PartialEq)]
pub enum Ended {
    Closed,
    /// Another tab has taken over.
    Displaced,
}

struct Server {
    hosting: Hosting,
    host: Host,
    relay: Relay,
    mailbox: UnboundedSender<Mail>,
    /// Those whose keys the host knows to keep from its guests.
    connections: Result<Connections, Message>,
    jobs: BTreeMap<JobId, UnboundedSender<Word>>,
    /// The class table has rows that its view has not been told of.
    has_results: bool,
}

pub async fn serve(hosting: Hosting, host: Host, seat: Seat) -> Ended {
    seat.claim();
    let (mailbox, mut mail) = mpsc::unbounded();
    MAILBOX.set(Some(mailbox.clone()));
    let relay = connect(&host, mailbox.clone());
    let state = relay.state();
    let watchers = [
        RenderEffect::new(move |_| hosting.relay.set(state.get())),
        RenderEffect::new(move |_| {
            hosting.connector.connection.track();
            reconnect();
        }),
    ];
    let connections = access::connections(hosting.connector, &host.activity().models());
    let (jobs, has_results) = Default::default();
    let mut server = Server { hosting, host, relay, mailbox, connections, jobs, has_results };
    let mut round = 0;
    while !server.host.is_closed() {
        server.take(&mut mail).await;
        if seat.is_lost() {
            break;
        }
        server.save().await;
        let people = server.act();
        hosting.draw(&server.host, people, &mut round);
    }
    MAILBOX.take();
    drop(watchers);
    if !server.host.is_closed() || seat.is_lost() {
        return Ended::Displaced;
    }
    seat.give_up();
    access::forget();
    hosting.enter(Phase::Closed);
    hosting.notices.library_changed();
    spawn_local(server.take_leave(mail));
    Ended::Closed
}

fn connect(host: &Host, mailbox: UnboundedSender<Mail>) -> Relay {
    let address = Some(host.venue().relay.as_str()).filter(|address| !address.is_empty());
    Relay::connect(address, vec![host.topic()], move |heard| {
        _ = mailbox.unbounded_send(Mail::Input(match heard {
            Heard::Up => Input::RelayUp,
            Heard::Bytes(bytes) => Input::Heard(bytes),
            Heard::Beat => Input::Beat,
        }));
    })
}

impl Server {
    /// Waits for mail, and hands the host what has come.
    async fn take(&mut self, mail: &mut UnboundedReceiver<Mail>) {
        let (first, now) = (mail.next().await, now());
        let more = std::iter::from_fn(|| mail.next().now_or_never().flatten());
        for mail in first.into_iter().chain(more).take(BATCH) {
            let input = match mail {
                Mail::Input(input) => input,
                Mail::Reconnect => {
                    let models = self.host.activity().models();
                    self.connections = access::connections(self.hosting.connector, &models);
                    Input::Connected(self.connections.clone())
                }
            };
            // Lists of the library read all of it again, so they are not told of every result.
            if matches!(input, Input::Beat) && std::mem::take(&mut self.has_results) {
                self.hosting.notices.library_changed();
            }
            self.host.take(input, &now);
        }
    }

    async fn save(&mut self) {
        let writes = self.host.unsaved(&now());
        if self.host.is_closed() {
            store::write_last(writes).await;
            self.host.saved(Ok(()));
        } else if !writes.is_empty() {
            self.has_results |= writes.iter().any(store::is_result);
            self.host.saved(store::write(writes).await);
        }
    }

    /// Gives the people to draw again.
    fn act(&mut self) -> Vec<u32> {
        let effects = self.host.effects(&now());
        effects.send.iter().for_each(|packet| self.relay.publish(&packet.topic, &packet.payload));
        effects.orders.into_iter().for_each(|(job, order)| self.carry_out(job, order));
        effects.refusals.into_iter().for_each(|cause| self.hosting.notices.error(cause));
        effects.people.into_iter().collect()
    }

    fn carry_out(&mut self, job: JobId, order: Order) {
        let say = |word| _ = self.jobs.get(&job).map(|words| words.unbounded_send(word));
        let (record, advice) = match order {
            Order::GoOn => return say(Word::GoOn),
            Order::Stop => return say(Word::Stop),
            Order::Dismiss => return drop(self.jobs.remove(&job)),
            Order::Start(record, advice) => (*record, advice),
        };
        let (sender, words) = mpsc::unbounded();
        self.jobs.retain(|_, words| !words.is_closed());
        self.jobs.insert(job, sender);
        let (mailbox, connections) = (self.mailbox.clone(), self.connections.clone());
        spawn_local(async move {
            let report = |report| _ = mailbox.unbounded_send(Mail::Input(Input::Job(job, report)));
            let tell = |said| match said {
                protocol::Report::Event(event) => report(Report::Event(event)),
                protocol::Report::Progress(progress) => report(Report::Progress(progress)),
                protocol::Report::Leave => report(Report::Leave),
                _ => {}
            };
            let run = async { metered::run(record, connections?, advice, tell, words).await };
            run.await.unwrap_or_else(|cause| report(Report::Lost(cause)));
        });
    }

    async fn take_leave(mut self, mut mail: UnboundedReceiver<Mail>) {
        let mut beats = 0;
        while beats < FAREWELL
            && let Some(mail) = mail.next().await
        {
            match mail {
                Mail::Input(Input::Beat) => beats += 1,
                Mail::Input(input) => self.host.take(input, &now()),
                Mail::Reconnect => {}
            }
            self.act();
        }
    }
}
