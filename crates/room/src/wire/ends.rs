//! The two ends of a sealed line. Each takes only messages whose counter has gone up, so one that
//! was overtaken counts as lost, and is asked for again.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::keys::{PublicKey, Secret, digest};
use super::messages::{Ask, Tell};
use super::seal::{Dropped, Line, MAX_ASK_BYTES, MAX_TELL_BYTES, OVERHEAD, Salt, Way};

const PASS: usize = 16;
/// How many shared keys the host keeps of people whom it has not let in.
pub(super) const MAX_STRANGERS: usize = 1_000;
/// JavaScript's numbers, in which the host stores a guest's counter, are exact up to here.
const MAX_COUNTER: u64 = (1 << 53) - 1;

/// What to publish.
#[derive(Clone, Debug, PartialEq)]
pub struct Packet {
    pub topic: String,
    pub payload: Vec<u8>,
}

/// Shows that a guest has the link, before any work is spent on them. X25519 alone would not: the
/// relay could send a weak key, whose shared secret anyone knows.
pub(super) fn pass(host: &PublicKey, guest: &PublicKey) -> [u8; PASS] {
    digest("pass", &host.0, &guest.0)
}

fn write(message: &impl Serialize, room: usize) -> Option<Vec<u8>> {
    serde_json::to_string(message).ok().map(String::into_bytes).filter(|it| it.len() <= room)
}

/// From a `str`, as the rest of the page reads JSON, so that serde's code is there only once.
fn read<T: DeserializeOwned>(plain: &[u8]) -> Result<T, Dropped> {
    let message = str::from_utf8(plain).ok().and_then(|text| serde_json::from_str(text).ok());
    message.ok_or(Dropped::Malformed)
}

/// A guest's end. Its messages start with its public key and its pass.
pub struct GuestEnd {
    host: PublicKey,
    own: PublicKey,
    line: Line,
    salt: Salt,
}

impl GuestEnd {
    pub fn new(host: PublicKey, secret: &Secret, salt: Salt) -> Self {
        let own = secret.public();
        Self { host, own, line: Line::new(secret, &host, own), salt }
    }

    /// The topic to subscribe to.
    pub fn topic(&self) -> String {
        self.host.guest_topic(&self.own)
    }

    /// `None` if it would be over [`MAX_ASK_BYTES`].
    pub fn seal(&self, counter: u64, ask: &Ask) -> Option<Packet> {
        Some(self.seal_text(counter, &write(ask, MAX_ASK_BYTES - 32 - PASS - OVERHEAD)?))
    }

    pub(super) fn seal_text(&self, counter: u64, plain: &[u8]) -> Packet {
        let frame = self.line.seal(Way::ToHost, counter, &self.salt, plain);
        let payload = [&self.own.0[..], &pass(&self.host, &self.own), &frame].concat();
        Packet { topic: self.host.host_topic(), payload }
    }

    /// Gives the message with its counter, which is above `heard`.
    pub fn open(&self, heard: u64, payload: &[u8]) -> Result<(u64, Tell), Dropped> {
        if payload.len() > MAX_TELL_BYTES {
            return Err(Dropped::Oversized);
        }
        let (counter, plain) = self.line.open(Way::ToGuest, heard, payload)?;
        Ok((counter, read(&plain)?))
    }
}

/// The host's end of every guest's line.
pub struct HostEnd {
    secret: Secret,
    own: PublicKey,
    salt: Salt,
    /// The epoch, and below it how many messages have been sealed since the page loaded.
    sent: u64,
    peers: BTreeMap<PublicKey, Peer>,
}

#[derive(Default)]
struct Peer {
    line: Option<Line>,
    heard: u64,
    kept: bool,
}

impl HostEnd {
    /// `last_epoch` is the [`Self::epoch`] that was saved when the page last loaded, or 0. `now` is
    /// in milliseconds since 1970. Either is enough to count on from where that page left off.
    pub fn new(secret: Secret, salt: Salt, last_epoch: u32, now: u64) -> Self {
        let epoch = last_epoch.saturating_add(1).max((now / 1_000) as u32);
        let (own, peers) = (secret.public(), BTreeMap::new());
        Self { secret, own, salt, sent: u64::from(epoch) << 32, peers }
    }

    /// To be saved before the first message is sent.
    pub fn epoch(&self) -> u32 {
        (self.sent >> 32) as u32
    }

    pub fn public(&self) -> PublicKey {
        self.own
    }

    /// The topic to subscribe to.
    pub fn topic(&self) -> String {
        self.own.host_topic()
    }

    /// The counter of a guest's last message. Save it with whatever that message changed.
    pub fn heard(&self, guest: &PublicKey) -> u64 {
        self.peers.get(guest).map_or(0, |peer| peer.heard)
    }

    /// Never forgets this guest's counter, which is at least `heard`. For everyone who is let in,
    /// and again for each of them after a reload.
    pub fn keep(&mut self, guest: PublicKey, heard: u64) {
        let peer = self.peers.entry(guest).or_default();
        (peer.heard, peer.kept) = (peer.heard.max(heard), true);
    }

    pub fn open(&mut self, payload: &[u8]) -> Result<(PublicKey, Ask), Dropped> {
        if payload.len() > MAX_ASK_BYTES {
            return Err(Dropped::Oversized);
        }
        let (guest, rest) = payload.split_first_chunk::<32>().ok_or(Dropped::Malformed)?;
        let (shown, frame) = rest.split_first_chunk::<PASS>().ok_or(Dropped::Malformed)?;
        let guest = PublicKey(*guest);
        if *shown != pass(&self.own, &guest) {
            return Err(Dropped::WronglySealed);
        }
        let heard = self.heard(&guest);
        let (counter, plain) = self.line(&guest).open(Way::ToHost, heard, frame)?;
        if counter > MAX_COUNTER {
            return Err(Dropped::Malformed);
        }
        self.peers.entry(guest).or_default().heard = counter;
        Ok((guest, read(&plain)?))
    }

    /// `None` if it would be over [`MAX_TELL_BYTES`], which nothing from `redact` is.
    pub fn seal(&mut self, guest: &PublicKey, tell: &Tell) -> Option<Packet> {
        let plain = write(tell, MAX_TELL_BYTES - OVERHEAD)?;
        self.sent += 1;
        let (counter, salt) = (self.sent, self.salt);
        let payload = self.line(guest).seal(Way::ToGuest, counter, &salt, &plain);
        Some(Packet { topic: self.own.guest_topic(guest), payload })
    }

    #[cfg(test)]
    pub(super) fn peers(&self) -> usize {
        self.peers.len()
    }

    fn line(&mut self, guest: &PublicKey) -> &Line {
        let strangers = || self.peers.values().filter(|peer| !peer.kept).count();
        if !self.peers.contains_key(guest) && strangers() >= MAX_STRANGERS {
            self.peers.retain(|_, peer| peer.kept);
        }
        let peer = self.peers.entry(*guest).or_default();
        peer.line.get_or_insert_with(|| Line::new(&self.secret, guest, *guest))
    }
}
