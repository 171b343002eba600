//! How results are looked at: against which arm, and at what prices.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// By model: the price of a million tokens sent, and of a million written.
pub type Prices = BTreeMap<String, [f64; 2]>;

pub fn price(given: &Value) -> Option<f64> {
    given.as_f64().filter(|price| (0.0..=1e9).contains(price))
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lens {
    pub baseline: Option<usize>,
    pub prices: Prices,
}
