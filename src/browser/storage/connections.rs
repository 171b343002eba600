//! The saved connections. A key is kept apart from them, under its own base URL.
//!
//! The default one stands alone, since each tab has its own and the opening screen reads no more.
//! The list gives the names and the others. No two have the same base URL.

use reflexion_core::connection::{Connection, Connections};
use serde_json::Value;

use super::settings::Scope;
use crate::browser::page;

const KEYS: &str = "key:";
/// Before a base URL for which a key was given, which another tab may not have.
const GUARDED: &str = "guarded:";
const SALT: &str = "salt";
const LIST: &str = "connections";
/// The base URL of the connection that was being changed when the page left to sign in.
const EDITED: &str = "connection-edited";

/// The default one, without its name.
pub fn load() -> Option<Connection> {
    let get = |name| Scope::Tab.get(name).or_else(|| Scope::Device.get(name));
    let base_url = get("base-url")?;
    let mut connection = Connection::new(&base_url, &get("model")?, &key_for(&base_url)).ok()?;
    if let Some(seconds) = get("silence").and_then(|seconds| seconds.parse().ok()) {
        connection.silence_seconds = seconds;
    }
    Some(connection)
}

/// This tab's `default` under its name, with the others.
pub fn with_others(mut default: Connection) -> Connections {
    let mut others = listed();
    match others.iter().position(|one| one.base_url == default.base_url) {
        Some(at) => {
            let Connection { name, other_names, .. } = others.remove(at);
            default = Connection { name, other_names, ..default };
        }
        None => default.name = Connection::suggested_name(&default.base_url, &others),
    }
    Connections { others, ..default.into() }
}

/// For [`Connections::salt`]. It outlives the connections, so that saved replies are found again.
pub fn salt() -> String {
    Scope::Device.get(SALT).unwrap_or_else(|| {
        let salt = [page::new_id(), page::new_id(), page::new_id()].concat();
        Scope::Device.set(SALT, Some(&salt));
        salt
    })
}

fn listed() -> Vec<Connection> {
    let read = |entry: &Value| {
        let (base_url, names) = (entry["baseUrl"].as_str()?, entry["names"].as_array()?);
        let mut one =
            Connection::new(base_url, entry["model"].as_str()?, &key_for(base_url)).ok()?;
        let mut names = names.iter().filter_map(Value::as_str).map(String::from);
        (one.name, one.other_names) = (names.next()?, names.collect());
        one.silence_seconds = entry["silence"].as_u64()?.try_into().ok()?;
        Some(one)
    };
    let list = Scope::Device.get(LIST).and_then(|text| text.parse::<Value>().ok());
    list.iter().filter_map(Value::as_array).flatten().filter_map(read).collect()
}

pub fn save_list(all: &Connections) {
    let entry = |one: &Connection| {
        let mut entry = Value::default();
        entry["names"] = [&one.name].into_iter().chain(&one.other_names).cloned().collect();
        entry["baseUrl"] = one.base_url.as_str().into();
        entry["model"] = one.model.as_str().into();
        entry["silence"] = one.silence_seconds.into();
        entry
    };
    let only = &all.default;
    let adds_nothing = all.others.is_empty()
        && only.other_names.is_empty()
        && only.name == Connection::suggested_name(&only.base_url, &[]);
    let list = all.iter().map(entry).collect::<Value>().to_string();
    Scope::Device.set(LIST, Some(list.as_str()).filter(|_| !adds_nothing));
}

pub fn note_edited(base_url: Option<&str>) {
    Scope::Tab.set(EDITED, Some(base_url.unwrap_or_default()));
}

/// What was last noted. It is empty if a connection was being added.
pub fn take_edited() -> Option<String> {
    Scope::Tab.get(EDITED).inspect(|_| Scope::Tab.set(EDITED, None))
}

pub fn save_default(connection: &Connection) {
    // The tab keeps its own, so that a choice in another tab does not change it on a reload.
    for scope in [Scope::Tab, Scope::Device] {
        scope.set("base-url", Some(&connection.base_url));
        scope.set("model", Some(&connection.model));
        scope.set("silence", Some(&connection.silence_seconds.to_string()));
    }
}

pub fn save_key(base_url: &str, key: &str, remember: bool) {
    let (name, key) = (key_name(base_url), Some(key.trim()).filter(|key| !key.is_empty()));
    // A key that moves to another address was most likely saved under a mistyped one, unless a
    // connection still has that address.
    let in_use = listed().into_iter().chain(load()).map(|one| key_name(&one.base_url));
    let in_use: Vec<_> = in_use.collect();
    for scope in [Scope::Tab, Scope::Device] {
        let is_left = |name: &&String| !in_use.contains(name) && scope.get(name).as_deref() == key;
        for other in scope.names(KEYS).iter().filter(is_left) {
            scope.set(other, None);
        }
    }
    Scope::Device.set(&format!("{GUARDED}{base_url}"), key.map(|_| "1"));
    Scope::Tab.set(&name, key.filter(|_| !remember));
    Scope::Device.set(&name, key.filter(|_| remember));
}

/// Forgets every connection and every key, since nothing shows which addresses have one.
pub fn forget() {
    for scope in [Scope::Tab, Scope::Device] {
        let keys = [scope.names(KEYS), scope.names(GUARDED)].concat();
        for name in ["base-url", "model", "silence", LIST, EDITED]
            .into_iter()
            .chain(keys.iter().map(|it| &**it))
        {
            scope.set(name, None);
        }
    }
}

pub fn key_for(base_url: &str) -> String {
    let name = key_name(base_url);
    Scope::Tab.get(&name).or_else(|| Scope::Device.get(&name)).unwrap_or_default()
}

/// Whether its key went with the tab in which it was given.
pub fn lacks_key(connection: &Connection) -> bool {
    !connection.has_key()
        && Scope::Device.get(&format!("{GUARDED}{}", connection.base_url)).is_some()
}

pub fn is_remembered(base_url: &str) -> bool {
    Scope::Device.get(&key_name(base_url)).is_some()
}

fn key_name(base_url: &str) -> String {
    format!("{KEYS}{base_url}")
}
