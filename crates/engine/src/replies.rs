//! Replies that were paid for, found again by the request that they answer.
//!
//! Whoever makes a call works out its [`Origin`] with a [`Draw`], asks [`Replies::find`], and
//! otherwise calls the model and stores that origin in the reply. Any later work can then be given it.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::trials::Model;
use reflexion_core::connection::Served;
use reflexion_core::recipe::{Named, Recipe, Strategy, json};
use reflexion_core::record::{Event, Happening, Origin, Path, Reply, Request};

/// What keeps equal requests apart when each must be a sample of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Draw {
    pub repeat: usize,
    /// How many cases before this one have the same input.
    pub twin: usize,
    strategy: Strategy,
    /// The connection that the recipe gives its judge.
    judge: Option<String>,
    /// The arms' models whose name an earlier arm has on another connection. A reply that is adopted
    /// is found whatever its server, so theirs need keys of their own.
    pub(crate) namesakes: Vec<Served>,
}

/// Saved replies, by their origin.
#[derive(Default)]
pub struct Replies {
    /// By draw, and then by server. An adopted one is under the empty server.
    by_draw: HashMap<String, Vec<(String, Arc<Reply>)>>,
}

/// The first 128 bits of the SHA-256 of its JSON.
pub fn fingerprint(value: &impl Serialize) -> u128 {
    let digest = Sha256::digest(json::write(value));
    digest.iter().take(16).fold(0, |all, byte| (all << 8) | u128::from(*byte))
}

/// A [`fingerprint`] as it is stored.
pub fn hex(value: &impl Serialize) -> String {
    format!("{:032x}", fingerprint(value))
}

impl Draw {
    /// The first time that a case is run with `recipe`.
    pub fn first(recipe: &Recipe) -> Self {
        let judge = recipe.roles.judge.connection.clone();
        Self { repeat: 0, twin: 0, strategy: recipe.strategy, judge, namesakes: Vec::new() }
    }

    /// Of the reply that `model` would give to `request` at the step `path`.
    pub fn origin(&self, model: &impl Model, path: &Path, request: &Request) -> Origin {
        let address = model.server(request);
        let server = if address.is_empty() { address } else { hex(&address) };
        Origin { draw: self.key(path, request), server, reused: false }
    }

    pub(crate) fn key(&self, path: &Path, request: &Request) -> String {
        // A connection's name and the marks for display are never sent, and order means nothing.
        let mut sent = request.clone();
        sent.connection.take_if(|_| !self.namesakes.contains(&request.served()));
        sent.messages.iter_mut().for_each(|message| message.parts.clear());
        sent.params.sort_keys();
        // A judge stays the same when its check is hidden, or another is put before it.
        let step = match path.as_str().split_once("/judge/") {
            Some((check, call)) => {
                let trial = check.rsplitn(3, '/').last().unwrap_or_default();
                format!("{trial}/judge/{call}")
            }
            None => path.to_string(),
        };
        // Strategies share the first trial and nothing after it.
        let strategy = (path.trial() != Some(1)).then(|| self.strategy.name());
        let judge = self.judge.as_ref().filter(|_| path.has_step("judge"));
        hex(&(self.repeat, self.twin, strategy, judge, step, sent))
    }

    /// The replies among `events`, each with an origin. One that had none is of no known server.
    pub(crate) fn replies_in(&self, events: &[Event]) -> Vec<Arc<Reply>> {
        let (mut requests, mut replies) = (HashMap::new(), Vec::new());
        for Event { path, what, .. } in events {
            match (what, requests.get(path).copied()) {
                (Happening::CallStarted { request, .. }, _) => {
                    _ = requests.insert(path, &**request)
                }
                (Happening::CallFinished { reply }, Some(request))
                    if reply.setback(request).is_none() =>
                {
                    replies.push(match reply.origin {
                        Some(_) => reply.clone(),
                        None => {
                            let origin =
                                Origin { draw: self.key(path, request), ..Origin::default() };
                            Arc::new(Reply { origin: Some(origin), ..Reply::clone(reply) })
                        }
                    });
                }
                _ => {}
            }
        }
        replies
    }
}

impl Replies {
    /// Offers `reply` to equal requests to its own server, in place of any before it. A reply that
    /// ended its run in an error must not be added.
    pub fn add(&mut self, reply: &Arc<Reply>) {
        if let Some(origin) = reply.origin.as_ref().filter(|origin| !origin.server.is_empty()) {
            self.put(origin, &origin.server, reply);
        }
    }

    /// Offers it whatever is connected, to the work that it was drawn for.
    pub(crate) fn adopt(&mut self, reply: &Arc<Reply>) {
        reply.origin.iter().for_each(|origin| self.put(origin, "", reply));
    }

    fn put(&mut self, origin: &Origin, server: &str, reply: &Arc<Reply>) {
        let known = self.by_draw.entry(origin.draw.clone()).or_default();
        known.retain(|(other, _)| other != server);
        known.reserve_exact(1);
        known.push((server.to_owned(), reply.clone()));
    }

    /// The saved reply for a call of this `origin`, with its own tokens and timings, marked as reused.
    pub fn find(&self, origin: &Origin) -> Option<Arc<Reply>> {
        let known = self.by_draw.get(&origin.draw)?;
        let from = |wanted: &str| known.iter().find(|(server, _)| server == wanted);
        from("").or_else(|| from(&origin.server)).map(|(_, reply)| marked(reply, true))
    }
}

pub fn is_reused(reply: &Reply) -> bool {
    reply.origin.as_ref().is_some_and(|origin| origin.reused)
}

/// `reply`, saying whether it is `reused`.
pub(crate) fn marked(reply: &Arc<Reply>, reused: bool) -> Arc<Reply> {
    if is_reused(reply) == reused {
        return reply.clone();
    }
    let origin = reply.origin.clone().map(|origin| Origin { reused, ..origin });
    Arc::new(Reply { origin, ..Reply::clone(reply) })
}
