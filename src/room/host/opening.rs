//! Opening a room, and carrying on with one after a reload or after its tab has gone.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_browser::local_day;
use reflexion_core::text::Message;
use reflexion_room::activity::Activity;
use reflexion_room::host::{Caps, Command, Host, Venue};
use reflexion_room::wire::{self, Secret};

use super::seat::{Seat, was_open};
use super::serving::{self, Ended, now};
use super::{Hosting, Phase, access, store};
use crate::browser::page;
use crate::connect::Connector;
use crate::notices::Notices;
use crate::room::{random, relay};

pub fn open(hosting: Hosting, activity: Activity, caps: Caps, relay: String, page: String) {
    match hosting.phase.get_untracked() {
        Phase::Closed => hosting.failure.set(None),
        Phase::Open => return change(hosting, activity),
        Phase::Opening | Phase::Elsewhere => return,
    }
    if was_open() {
        hosting.notices.say(Message::new("hosting.still-open"));
        return spawn_local(resume(hosting.connector, hosting.notices));
    }
    let relay = match checked(&relay) {
        Ok(relay) => relay,
        Err(cause) => return hosting.failure.set(Some(cause)),
    };
    let wishes = (activity.clone(), relay.clone(), page.clone());
    let again = move || open(hosting, wishes.0.clone(), caps, wishes.1.clone(), wishes.2.clone());
    if !access::clear(hosting.connector, &activity.models(), again) {
        return;
    }
    hosting.enter(Phase::Opening);
    spawn_local(async move {
        let Some(seat) = Seat::take().await else { return carry_on(hosting, None).await };
        let now = now();
        let venue =
            Venue { id: page::new_id(), day: local_day(&now.iso).unwrap_or_default(), relay, page };
        let mut host = Host::open(venue, (Secret::new(random()), random()), activity, caps, &now);
        if let Err(cause) = store::write(host.unsaved(&now)).await {
            return fail(
                hosting,
                seat,
                Message::new("hosting.unsaved").with_message("cause", cause),
            );
        }
        host.saved(Ok(()));
        if serving::serve(hosting, host, seat).await == Ended::Displaced {
            carry_on(hosting, None).await;
        }
    });
}

/// A broker's address in full, as it goes into the link.
fn checked(typed: &str) -> Result<String, Message> {
    if typed.trim().is_empty() {
        return Ok(String::new());
    }
    let address = relay::read_address(typed)?;
    wire::Relay::parse(&address).map(|_| address)
}

pub fn change(hosting: Hosting, activity: Activity) {
    let wish = activity.clone();
    if access::clear(hosting.connector, &activity.models(), move || change(hosting, wish.clone())) {
        serving::command(Command::Switch(activity));
        serving::reconnect();
    }
}

pub fn go_on(hosting: Hosting) {
    let models =
        hosting.activity.read_untracked().as_ref().map(Activity::models).unwrap_or_default();
    if access::connections(hosting.connector, &models).is_ok()
        || access::clear(hosting.connector, &models, move || go_on(hosting))
    {
        serving::command(Command::GoOn);
        serving::reconnect();
    }
}

/// Carries on with the room that [`was_open`], now or when the tab that hosts it goes.
pub async fn resume(connector: Connector, notices: Notices) {
    let hosting = Hosting::with(connector, notices);
    if hosting.phase.get_untracked() == Phase::Closed {
        hosting.enter(Phase::Opening);
        // The caller's future is not to last as long as the room.
        spawn_local(async move { carry_on(hosting, Seat::take().await).await });
    }
}

async fn carry_on(hosting: Hosting, mut seat: Option<Seat>) {
    // A room must not move to a tab where it would wait for a key, unseen.
    let is_fit = || access::is_at_hand(hosting.connector) || !document().hidden();
    loop {
        if seat.is_none() {
            hosting.enter(Phase::Elsewhere);
            seat = Seat::wait(is_fit).await;
        }
        let Some(seat) = seat.take() else { return hosting.enter(Phase::Closed) };
        // First, so that a host which still runs writes nothing after the rows have been read.
        seat.claim();
        match store::read().await.and_then(|rows| Host::restore(&rows, random(), &now())) {
            Ok(host) => {
                if serving::serve(hosting, host, seat).await == Ended::Closed {
                    return;
                }
            }
            Err(cause) => {
                // Storage that cannot be read now may be readable after a reload.
                if cause.says("hosting.damaged") {
                    seat.give_up();
                }
                hosting.notices.error(cause);
                return hosting.enter(Phase::Closed);
            }
        }
    }
}

fn fail(hosting: Hosting, seat: Seat, cause: Message) {
    seat.give_up();
    hosting.failure.set(Some(cause));
    hosting.enter(Phase::Closed);
}
