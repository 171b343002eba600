//! A model together with the connection that serves it, as recipes and records name them.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// It is written as the model's name alone unless it names a connection.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Value", into = "Value")]
pub struct Served {
    /// Empty for the default connection's own.
    pub model: String,
    /// `None` for the default one.
    pub connection: Option<String>,
}

/// No connection's name has an `@`, so two that read the same are the same. Prices are kept under this.
impl fmt::Display for Served {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.model)?;
        self.connection.iter().try_for_each(|name| write!(f, " @ {name}"))
    }
}

impl From<Value> for Served {
    fn from(given: Value) -> Self {
        let model = given.as_str().or(given["model"].as_str()).unwrap_or_default().to_owned();
        Self { model, connection: given["connection"].as_str().map(String::from) }
    }
}

impl From<Served> for Value {
    fn from(Served { model, connection }: Served) -> Self {
        let Some(connection) = connection else { return model.into() };
        let mut both = Value::default();
        (both["model"], both["connection"]) = (model.into(), connection.into());
        both
    }
}

/// Which connection each name in a recipe stood for when some work began, so that it goes on with
/// the same ones. The default is under the empty name, if there were several to choose from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Roster(pub(super) BTreeMap<String, String>);

impl Roster {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What a request says for a role that names the connection `named`, or none.
    pub fn name_for(&self, named: Option<&str>) -> Option<String> {
        self.0.get(named.unwrap_or_default()).cloned().or(named.map(String::from))
    }

    /// `wanted` as its requests name it. `default_model` is for a role that names none.
    pub fn settle(&self, wanted: &Served, default_model: &str) -> Served {
        let model = if wanted.model.is_empty() { default_model } else { &wanted.model };
        Served { model: model.to_owned(), connection: self.name_for(wanted.connection.as_deref()) }
    }
}
