//! Telling an outage from an entry that cannot be run, and finding out when it is over.

use super::jobs::JobId;
use super::{Host, Now};
use reflexion_core::record::Happening;
use reflexion_core::text::Message;

/// Until one turn is let through to try the model. The wait then doubles.
const FIRST_WAIT_MS: u64 = 10_000;
/// Probes count against the room's cap, so after these it is up to the teacher.
const PROBES: u32 = 5;

/// No entry can cause these.
const OF_THE_HOST: &str = "client.wrong-key client.no-key client.cors client.no-api \
    client.no-model client.unknown-model client.no-credit client.rate-limit client.out-of-reach \
    client.mixed-content client.local-network client.in-page.no-runtime client.in-page.missing \
    run.not-connected worker.unavailable later.unreachable offline.outdated code.unavailable \
    form.language-unreachable hosting.no-model hosting.no-key hosting.other-server";
/// A server that is in trouble gives these, but so may a sound one to a certain request.
const OF_EITHER: &str = "client.server-error client.forbidden client.hidden client.silent \
    client.notice.cut client.garbled client.in-page.silent client.in-page.failed";

pub(super) struct Outage {
    pub cause: Message,
    probes: u32,
    /// When the next probe is due.
    due: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Blame {
    Host,
    Unsure,
}

/// `None` if another turn would not meet it.
pub(super) fn blame(cause: &Message) -> Option<Blame> {
    let is_among = |codes: &str| codes.split_whitespace().any(|code| cause.says(code));
    (is_among(OF_THE_HOST).then_some(Blame::Host)).or(is_among(OF_EITHER).then_some(Blame::Unsure))
}

pub(super) fn in_event(what: &Happening) -> Option<(&Message, Blame)> {
    let cause = match what {
        Happening::CallFailed { halt, .. } | Happening::Stopped { halt, .. } => halt.error.as_ref(),
        Happening::Checked { verdict, .. } => verdict.error_cause(),
        _ => None,
    }?;
    Some((cause, blame(cause)?))
}

impl Host {
    pub(super) fn note_outage(&mut self, cause: Message, now: &Now) {
        let probes = self.outage.as_ref().map_or(0, |outage| outage.probes);
        self.outage = Some(Outage { cause, probes, due: now.ms + (FIRST_WAIT_MS << probes) });
    }

    /// Pauses the room and puts the job's turn back in line, unless the turn has failed like this
    /// before and the model has answered others since. One entry must not hold up the room for good.
    pub(super) fn set_back(&mut self, id: JobId, cause: Message, blame: Blame, now: &Now) -> bool {
        let (who, requests) = (self.jobs[&id].who, self.head.spend.calls);
        let (count, last) = self.turns[&who].setbacks;
        if blame == Blame::Unsure && count > 0 && self.last_replied > last {
            return false;
        }
        self.turn_mut(who).setbacks = (count + 1, requests);
        self.suspend(id);
        self.note_outage(cause, now);
        true
    }

    /// Where in line the turn is that may start now. It is the first, unless that one may itself be
    /// what fails.
    pub(super) fn next_in_line(&mut self, now: &Now) -> Option<usize> {
        let (count, last) = self.turns[&self.line.front()?.who].setbacks;
        match &mut self.outage {
            None if count < 2 || self.last_replied > last => return Some(0),
            None => {}
            Some(outage) if outage.probes >= PROBES || now.ms < outage.due => return None,
            Some(_) if self.jobs.values().any(|job| job.is_probe) => return None,
            Some(outage) => outage.probes += 1,
        }
        let free = self.line.iter().enumerate().filter(|(_, place)| !self.is_held(place.who));
        free.min_by_key(|(_, place)| self.turns[&place.who].setbacks.0).map(|(at, _)| at)
    }
}
