//! Just enough URL handling for a base URL, as the `url` crate is too big for the first load.

use std::net::Ipv4Addr;

use crate::text::Message;

/// The base URL of the model in the page. It has no scheme, so no server can have it.
pub(super) const IN_PAGE: &str = "in-page";

/// The form of a base URL under which requests are made and keys are kept.
///
/// No refusal repeats `text`: people paste keys into the wrong field.
pub fn normalise_base_url(text: &str) -> Result<String, Message> {
    let text = text.trim();
    if text == IN_PAGE {
        return Ok(text.to_owned());
    }
    let url = Url::split(text);
    let scheme = url.scheme.to_ascii_lowercase();
    if scheme != "http" && scheme != "https" {
        return Err(Message::new("client.url.scheme"));
    }
    if text.contains(['?', '#']) {
        return Err(Message::new("client.url.query"));
    }
    if url.authority.contains('@') {
        return Err(Message::new("client.url.credentials"));
    }
    // A browser drops or rewrites these, so the address used would not be the one shown.
    let rewritten = |c: char| c.is_whitespace() || c.is_control() || c == '\\';
    if text.contains(rewritten) || !url.has_valid_authority() {
        return Err(Message::new("client.url.malformed"));
    }
    let mut path = url.path.trim_end_matches('/');
    while let Some(rest) = path.strip_suffix("/chat/completions") {
        path = rest.trim_end_matches('/');
    }
    Ok(format!("{scheme}://{}{path}", url.authority.to_ascii_lowercase()))
}

pub struct Url<'a> {
    pub scheme: &'a str,
    pub authority: &'a str,
    pub host: &'a str,
    pub port: Option<&'a str>,
    pub path: &'a str,
}

impl<'a> Url<'a> {
    pub fn split(text: &'a str) -> Self {
        let (scheme, rest) = text.split_once("://").unwrap_or(("", text));
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let (host, port) = match authority.rsplit_once(':') {
            Some((host, port)) if !authority.ends_with(']') => (host, Some(port)),
            _ => (authority, None),
        };
        Self { scheme, authority, host, port, path }
    }

    fn has_valid_authority(&self) -> bool {
        let host = match self.host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
            Some(ip) => ip.contains(':') && ip.chars().all(|c| c.is_ascii_hexdigit() || c == ':'),
            None => self.host.chars().all(|c| !c.is_ascii_punctuation() || "-._".contains(c)),
        };
        let port = |port: &str| !port.starts_with('+') && port.parse::<u16>().is_ok();
        host && !self.host.is_empty() && self.port.is_none_or(port)
    }

    /// Whether the host is this computer.
    pub fn is_loopback(&self) -> bool {
        matches!(self.host, "localhost" | "[::1]" | "0.0.0.0")
            || self.host.ends_with(".localhost")
            || self.host.parse().is_ok_and(|ip: Ipv4Addr| ip.is_loopback())
    }

    /// Whether the host is this computer or one on its network.
    pub fn is_local(&self) -> bool {
        let private = self.host.parse().is_ok_and(|ip: Ipv4Addr| ip.is_private());
        private || self.is_loopback() || self.host.ends_with(".local")
    }
}
