//! One message as a `crypto_box`: a label of 24 bytes, and then the sealed JSON.
//!
//! Both directions share a key, so the label says which way the message goes. It also holds the
//! sender's counter, and a salt that keeps it unique when two tabs reach the same count.
//!
//! The nonce is a digest of the label and the guest's public key. X25519 gives several public keys
//! the same shared one, so a guest's request could otherwise be replayed as a new person's.

use crypto_box::aead::Aead;
use crypto_box::{Nonce, SalsaBox};

use super::keys::{PublicKey, Secret, digest};

/// The most that a guest's message may take, as the relay sees it.
pub const MAX_ASK_BYTES: usize = 32_000;
/// The same for the host's. It leaves room for the topic below a broker's limit of 256 KB.
pub const MAX_TELL_BYTES: usize = 240_000;
const LABEL: usize = 24;
/// The label and Poly1305's tag.
pub(super) const OVERHEAD: usize = LABEL + 16;

/// Random bytes, drawn anew each time that the page loads.
pub type Salt = [u8; 15];

/// Why a message was not taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dropped {
    Oversized,
    Malformed,
    /// It is not from whom it claims, is not for this end, or was changed on the way.
    WronglySealed,
    /// It, or a later one, has come before.
    Replayed,
}

#[derive(Clone, Copy)]
pub(super) enum Way {
    ToHost = 1,
    ToGuest = 2,
}

/// The key that the host shares with one guest. Making it is the slow part.
pub(super) struct Line {
    key: SalsaBox,
    guest: PublicKey,
}

impl Line {
    /// `guest` is `other` at the host's end, and the public key of `own` at the guest's.
    pub fn new(own: &Secret, other: &PublicKey, guest: PublicKey) -> Self {
        Self { key: SalsaBox::new(&other.0.into(), &own.0.into()), guest }
    }

    fn nonce(&self, label: &[u8]) -> Nonce {
        digest::<24>("nonce", &self.guest.0, label).into()
    }

    pub fn seal(&self, way: Way, counter: u64, salt: &Salt, plain: &[u8]) -> Vec<u8> {
        let mut frame = [&[way as u8][..], &counter.to_be_bytes(), salt].concat();
        let sealed = self.key.encrypt(&self.nonce(&frame), plain);
        frame.extend(sealed.expect("only associated data is refused"));
        frame
    }

    /// Gives the frame's counter, which is above `heard`, and its text.
    pub fn open(&self, way: Way, heard: u64, frame: &[u8]) -> Result<(u64, Vec<u8>), Dropped> {
        let (label, sealed) = frame.split_first_chunk::<LABEL>().ok_or(Dropped::Malformed)?;
        let counter = u64::from_be_bytes(std::array::from_fn(|index| label[1 + index]));
        if label[0] != way as u8 {
            return Err(Dropped::WronglySealed);
        } else if counter <= heard {
            return Err(Dropped::Replayed);
        }
        let plain = self.key.decrypt(&self.nonce(label), sealed);
        Ok((counter, plain.map_err(|_| Dropped::WronglySealed)?))
    }
}
