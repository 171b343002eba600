//! One message as a `crypto_box`: a nonce of 24 bytes, and then the sealed JSON.
//!
//! Both directions share a key, so the nonce says which way the message goes. It also holds the
//! sender's counter, and a salt that keeps it unique when two tabs reach the same count.

use crypto_box::SalsaBox;
use crypto_box::aead::Aead;

use super::keys::{PublicKey, Secret};

/// The most that a guest's message may take, as the relay sees it.
pub const MAX_ASK_BYTES: usize = 32_000;
/// The same for the host's. It leaves room for the topic below a broker's limit of 256 KB.
pub const MAX_TELL_BYTES: usize = 240_000;
const NONCE: usize = 24;
/// The nonce and Poly1305's tag.
pub(super) const OVERHEAD: usize = NONCE + 16;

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
pub(super) struct Line(SalsaBox);

impl Line {
    pub fn new(own: &Secret, other: &PublicKey) -> Self {
        Self(SalsaBox::new(&other.0.into(), &own.0.into()))
    }

    pub fn seal(&self, way: Way, counter: u64, salt: &Salt, plain: &[u8]) -> Vec<u8> {
        let mut frame = [&[way as u8][..], &counter.to_be_bytes(), salt].concat();
        let sealed = self.0.encrypt(frame[..].into(), plain);
        frame.extend(sealed.expect("only associated data is refused"));
        frame
    }

    /// Gives the frame's counter, which is above `heard`, and its text.
    pub fn open(&self, way: Way, heard: u64, frame: &[u8]) -> Result<(u64, Vec<u8>), Dropped> {
        let (nonce, sealed) = frame.split_first_chunk::<NONCE>().ok_or(Dropped::Malformed)?;
        let counter = u64::from_be_bytes(std::array::from_fn(|index| nonce[1 + index]));
        if nonce[0] != way as u8 {
            return Err(Dropped::WronglySealed);
        } else if counter <= heard {
            return Err(Dropped::Replayed);
        }
        let plain = self.0.decrypt(nonce.into(), sealed).map_err(|_| Dropped::WronglySealed)?;
        Ok((counter, plain))
    }
}
