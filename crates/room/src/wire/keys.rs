//! X25519 keys, and the topics that are named after them.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Who someone is. The host's is known only to those who have the link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct PublicKey(pub(super) [u8; 32]);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Secret(pub(super) [u8; 32]);

impl Secret {
    /// `random` must come from `crypto.getRandomValues`.
    pub fn new(random: [u8; 32]) -> Self {
        Self(random)
    }

    pub fn public(&self) -> PublicKey {
        PublicKey(crypto_box::SecretKey::from(self.0).public_key().to_bytes())
    }
}

impl PublicKey {
    /// A short name for this key, from which the key cannot be found.
    pub fn id(&self) -> String {
        URL_SAFE_NO_PAD.encode(digest::<12>("id", &self.0, &[]))
    }

    /// Where the host with this key listens.
    pub(super) fn host_topic(&self) -> String {
        format!("reflexion/{}/host", self.id())
    }

    /// Where `guest` listens to the host with this key.
    pub(super) fn guest_topic(&self, guest: &PublicKey) -> String {
        format!("reflexion/{}/guest/{}", self.id(), guest.id())
    }
}

/// The start of a SHA-256. Each `purpose` gives digests that say nothing about another's.
pub(super) fn digest<const N: usize>(purpose: &str, key: &[u8; 32], more: &[u8]) -> [u8; N] {
    let mut hash = Sha256::new();
    for part in [b"reflexion-room/", purpose.as_bytes(), b"/", key, more] {
        hash.update(part);
    }
    let hash = hash.finalize();
    std::array::from_fn(|index| hash[index])
}

fn decode(text: &str) -> Result<[u8; 32], &'static str> {
    let bytes = URL_SAFE_NO_PAD.decode(text).ok().and_then(|bytes| bytes.try_into().ok());
    bytes.ok_or("a key is 32 bytes in base64url")
}

impl TryFrom<String> for PublicKey {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        decode(&text).map(Self)
    }
}

impl TryFrom<String> for Secret {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        decode(&text).map(Self)
    }
}

impl From<PublicKey> for String {
    fn from(key: PublicKey) -> Self {
        URL_SAFE_NO_PAD.encode(key.0)
    }
}

impl From<Secret> for String {
    fn from(key: Secret) -> Self {
        URL_SAFE_NO_PAD.encode(key.0)
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Secret")
    }
}
