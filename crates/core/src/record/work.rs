//! What the actors that take many steps do on the way to an attempt.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Room;

/// One turn of ReAct, in the exact words that the model wrote and was sent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Move {
    pub thought: String,
    /// Empty if the reply held none.
    pub action: String,
    pub observation: String,
    /// The action was malformed or could not be done.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub refused: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub room: Option<Arc<Room>>,
}

/// One structured reply of the researcher.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub answer: String,
    pub missing: String,
    pub superfluous: String,
    pub queries: Vec<String>,
    /// The answer cites the first as [1].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub references: Vec<String>,
}
