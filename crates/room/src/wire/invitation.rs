//! The link that lets someone in: `#/join/VERSION.BODYz`.
//!
//! The body is base64url of the length of the relay's address, the host's key, that address and a
//! checksum. Without the checksum, a damaged key would look like a host that never answers.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use reflexion_core::text::Message;

use super::keys::{PublicKey, digest};

pub const JOIN: &str = "#/join/";
/// The newest invitation that this build reads. It changes whenever the messages do.
const VERSION: u32 = 1;
/// It ends the body, since chat programs leave a last `-` or `_` out of a link.
const END: char = 'z';
const CHECKSUM: usize = 3;
const MAX_ADDRESS: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Invitation {
    pub relay: Relay,
    pub host: PublicKey,
}

/// Where the broker is. By default it is the one that the page's own server embeds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Relay(String);

impl Relay {
    /// Reads a `ws://` or `wss://` address. An empty one means the page's own relay.
    pub fn parse(address: &str) -> Result<Self, Message> {
        let address = address.trim();
        if address.is_empty() {
            return Ok(Self::default());
        } else if address.len() > MAX_ADDRESS {
            return Err(Message::new("invitation.relay-too-long").with("limit", MAX_ADDRESS));
        }
        let (scheme, rest) = address.split_once("://").unwrap_or_default();
        let scheme = scheme.to_ascii_lowercase();
        let server = rest.split(['/', '?']).next().unwrap_or_default();
        let is_stray = |c: char| !c.is_ascii_graphic() || matches!(c, '#' | '\\');
        if scheme != "ws" && scheme != "wss" {
            Err(Message::new("invitation.relay-scheme").with("address", address))
        } else if server.is_empty() || server.starts_with(':') || rest.contains(is_stray) {
            Err(Message::new("invitation.relay-malformed").with("address", address))
        } else {
            Ok(Self(format!("{scheme}://{rest}")))
        }
    }

    /// `None` for the page's own relay.
    pub fn address(&self) -> Option<&str> {
        Some(self.0.as_str()).filter(|address| !address.is_empty())
    }
}

impl Invitation {
    /// The link's fragment, from its `#`.
    pub fn fragment(&self) -> String {
        let (key, address) = (&self.host.0, self.relay.0.as_bytes());
        let checksum = digest::<CHECKSUM>("invitation", key, address);
        let body = [&[address.len() as u8][..], key, address, &checksum].concat();
        format!("{JOIN}{VERSION}.{}{END}", URL_SAFE_NO_PAD.encode(body))
    }

    /// Whether a location's `hash` is meant as an invitation, whole or not.
    pub fn is_claimed_by(hash: &str) -> bool {
        hash.starts_with(JOIN) || JOIN.strip_suffix('/') == Some(hash)
    }

    /// Reads a fragment, or what follows its `#/join/`. Text after it, as mail adds, is passed over.
    pub fn read(hash: &str) -> Result<Self, Message> {
        let cut = || Message::new("invitation.cut-off");
        let damaged = || Message::new("invitation.damaged");
        let payload = hash.strip_prefix(JOIN).unwrap_or(hash);
        if JOIN.starts_with(payload) || payload.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(cut());
        }
        let (version, rest) = payload.split_once('.').ok_or_else(damaged)?;
        match version.parse::<u32>() {
            Ok(VERSION) => {}
            Ok(version) if version > VERSION => {
                let newer = Message::new("invitation.newer");
                return Err(newer.with("version", version).with("known", VERSION));
            }
            _ => return Err(damaged()),
        }
        let decode = |length: usize| {
            let text = rest.as_bytes().get(..length).ok_or_else(cut)?;
            URL_SAFE_NO_PAD.decode(text).map_err(|_| damaged())
        };
        let length = usize::from(decode(4)?[0]);
        let body = decode(((1 + 32 + length + CHECKSUM) * 4).div_ceil(3))?;
        let (key, rest) = body[1..].split_first_chunk::<32>().ok_or_else(damaged)?;
        let (address, checksum) = rest.split_last_chunk::<CHECKSUM>().ok_or_else(damaged)?;
        if *checksum != digest("invitation", key, address) {
            return Err(damaged());
        }
        let relay = Relay::parse(str::from_utf8(address).map_err(|_| damaged())?)?;
        Ok(Self { relay, host: PublicKey(*key) })
    }
}
