//! What a phone keeps of each room in Web Storage, so that a reload loses nothing.

use js_sys::Date;
use reflexion_core::recipe::json;
use reflexion_room::activity::{Entry, Sheet};
use reflexion_room::guest::Saved;
use reflexion_room::wire::Invitation;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::browser::storage::settings::Scope;

const ROOMS: &str = "phone.room:";
const OPENED: &str = ":opened";
/// A room that has not been opened for so long is forgotten.
const LIFE_MS: f64 = 30.0 * 24.0 * 3600.0 * 1000.0;

/// The start of the names of one room's values.
pub(super) struct Kept(String);

impl Kept {
    pub fn of(invitation: &Invitation) -> Self {
        Self(format!("{ROOMS}{}", invitation.host.id()))
    }

    /// Notes that this room is in use, and forgets those that have long not been.
    pub fn renew(&self) {
        self.write(OPENED, &Date::now());
        let names = Scope::Device.names(ROOMS);
        for room in names.iter().filter_map(|name| name.strip_suffix(OPENED)) {
            let opened = Self(room.to_owned()).read::<f64>(OPENED).unwrap_or_default();
            if Date::now() - opened > LIFE_MS {
                let own = names.iter().filter(|name| name.starts_with(room));
                own.for_each(|name| Scope::Device.set(name, None));
            }
        }
    }

    pub fn guest(&self) -> Option<Saved> {
        self.read(":guest")
    }

    pub fn keep_guest(&self, saved: &Saved) {
        self.write(":guest", saved);
    }

    /// The last activity, for a reload while the host is out of reach.
    pub fn sheet(&self) -> Option<Sheet> {
        self.read(":sheet")
    }

    pub fn keep_sheet(&self, sheet: &Sheet) {
        self.write(":sheet", sheet);
    }

    /// The fields of `sheet` that the attendee has changed. A teacher may come back to an activity.
    pub fn typed(&self, sheet: &Sheet) -> Entry {
        self.read(&format!(":typed:{}", sheet.id)).unwrap_or_default()
    }

    pub fn keep_typed(&self, sheet: &Sheet, typed: &Entry) {
        self.write(&format!(":typed:{}", sheet.id), typed);
    }

    fn read<T: DeserializeOwned>(&self, part: &str) -> Option<T> {
        serde_json::from_str(&Scope::Device.get(&[&self.0, part].concat())?).ok()
    }

    fn write(&self, part: &str, value: &impl Serialize) {
        Scope::Device.set(&[&self.0, part].concat(), Some(&json::write(value)));
    }
}
