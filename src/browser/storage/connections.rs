//! The saved connection. A key is kept apart from it, under its own base URL.

use reflexion_core::connection::Connection;

use super::settings::Scope;

const KEYS: &str = "key:";

pub fn load() -> Option<Connection> {
    let get = |name| Scope::Tab.get(name).or_else(|| Scope::Device.get(name));
    let base_url = get("base-url")?;
    let mut connection = Connection::new(&base_url, &get("model")?, &key_for(&base_url)).ok()?;
    if let Some(seconds) = get("silence").and_then(|seconds| seconds.parse().ok()) {
        connection.silence_seconds = seconds;
    }
    Some(connection)
}

pub fn save(connection: &Connection, key: &str, remember: bool) {
    // The tab keeps its own, so that a choice in another tab does not change it on a reload.
    for scope in [Scope::Tab, Scope::Device] {
        scope.set("base-url", Some(&connection.base_url));
        scope.set("model", Some(&connection.model));
        scope.set("silence", Some(&connection.silence_seconds.to_string()));
    }
    save_key(&connection.base_url, key, remember);
}

pub fn save_key(base_url: &str, key: &str, remember: bool) {
    let (name, key) = (key_name(base_url), Some(key.trim()).filter(|key| !key.is_empty()));
    // A key that moves to another address was most likely saved under a mistyped one.
    for scope in [Scope::Tab, Scope::Device] {
        for other in scope.names(KEYS).iter().filter(|it| scope.get(it).as_deref() == key) {
            scope.set(other, None);
        }
    }
    Scope::Tab.set(&name, key.filter(|_| !remember));
    Scope::Device.set(&name, key.filter(|_| remember));
}

/// Forgets the connection and every key, since nothing shows which addresses have one.
pub fn forget() {
    for scope in [Scope::Tab, Scope::Device] {
        let keys = scope.names(KEYS);
        for name in ["base-url", "model", "silence"].into_iter().chain(keys.iter().map(|it| &**it))
        {
            scope.set(name, None);
        }
    }
}

pub fn key_for(base_url: &str) -> String {
    let name = key_name(base_url);
    Scope::Tab.get(&name).or_else(|| Scope::Device.get(&name)).unwrap_or_default()
}

pub fn is_remembered(base_url: &str) -> bool {
    Scope::Device.get(&key_name(base_url)).is_some()
}

fn key_name(base_url: &str) -> String {
    format!("{KEYS}{base_url}")
}
