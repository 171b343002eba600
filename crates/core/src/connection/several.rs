//! All the connections that some work may use, and which of them a name means.

use serde::{Deserialize, Serialize};

use super::name::is_same;
use super::{Connection, Roster, Served};
use crate::text::{self, Message};

/// It is serialised only to cross to the worker that makes the calls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Connections {
    /// For the roles that name none.
    pub default: Connection,
    pub others: Vec<Connection>,
    /// A saved reply knows its server by a hash, which is exported. With this secret of the browser's
    /// in it, trying addresses does not find the one behind it.
    pub salt: String,
}

impl From<Connection> for Connections {
    fn from(default: Connection) -> Self {
        Self { default, others: Vec::new(), salt: String::new() }
    }
}

impl Connections {
    /// The default first.
    pub fn iter(&self) -> impl Iterator<Item = &Connection> + Clone {
        std::iter::once(&self.default).chain(&self.others)
    }

    /// The one that is `named`, or the default if none is. No other ever stands in for a missing one.
    pub fn find(&self, named: Option<&str>) -> Result<&Connection, Message> {
        let Some(name) = named else { return Ok(&self.default) };
        let lack = || Message::new("connections.missing").with("name", text::excerpt(name, 40));
        self.iter().find(|one| one.answers_to(name)).ok_or_else(lack)
    }

    /// With `new` in place of the one at the base URL `was`, or beside the others. `None` has none yet.
    pub fn with(
        all: Option<Self>,
        was: Option<&str>,
        mut new: Connection,
    ) -> Result<Self, Message> {
        let mut list: Vec<_> = all.iter().flat_map(Self::iter).cloned().collect();
        let at = list.iter().position(|one| Some(one.base_url.as_str()) == was);
        let old = at.map(|at| list.remove(at));
        // A key is kept under its base URL, so the second would take the place of the first.
        if let Some(twin) = list.iter().find(|one| one.base_url == new.base_url) {
            return Err(Message::new("connections.same-url").with("name", &twin.name));
        }
        new.clash(&list).map_or(Ok(()), Err)?;
        // Recipes still find it after a change of name, but not if it has become another server too.
        if let Some(old) = old.filter(|old| old.base_url == new.base_url || old.name == new.name) {
            new.other_names = old.other_names.into_iter().chain([old.name]).collect();
        }
        let name = new.name.clone();
        list.insert(at.unwrap_or(list.len()), new);
        list.iter_mut().for_each(|one| one.other_names.retain(|other| !is_same(other, &name)));
        let first = Self::from(list.remove(0));
        Ok(Self { others: list, ..first })
    }

    pub fn at(&mut self, base_url: &str) -> Option<&mut Connection> {
        std::iter::once(&mut self.default)
            .chain(&mut self.others)
            .find(|it| it.base_url == base_url)
    }

    pub fn make_default(&mut self, base_url: &str) {
        if let Some(other) = self.others.iter_mut().find(|one| one.base_url == base_url) {
            std::mem::swap(other, &mut self.default);
        }
    }

    /// Refuses work that would call `models`, unless each has its connection.
    pub fn serve(&self, models: &[Served]) -> Result<(), Message> {
        models.iter().try_for_each(|model| self.find(model.connection.as_deref()).map(drop))
    }

    /// What a request says for a role that names the connection `named`, or none: the name that it
    /// has here. Where there is only one connection, the default needs no name.
    pub fn name_for(&self, named: Option<&str>) -> Option<String> {
        let found = self.find(named).map(|found| found.name.as_str());
        let name = found.ok().or(named).filter(|_| named.is_some() || !self.others.is_empty());
        name.map(String::from)
    }

    /// For work that calls `models`, and may be resumed when the default is another.
    pub fn roster(&self, models: &[Served]) -> Roster {
        let mut roster = Roster::default();
        for named in models.iter().map(|model| model.connection.as_deref()) {
            // Beside a named one, even a lone default is named: it may be the same.
            let lone = || {
                let is_mixed = models.iter().any(|model| model.connection.is_some());
                is_mixed.then(|| self.default.name.clone())
            };
            if let Some(name) = self.name_for(named).or_else(lone) {
                roster.0.insert(named.unwrap_or_default().to_owned(), name);
            }
        }
        roster
    }
}
