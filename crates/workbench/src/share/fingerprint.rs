//! A short name for a JSON value.

use std::hash::Hasher;

use fnv::FnvHasher;
use serde_json::Value;

/// FNV-1a of a value, whatever the order of its keys and the spelling of its numbers.
pub fn fingerprint(value: &Value) -> String {
    fn mix(hash: u64, bytes: &[u8]) -> u64 {
        let mut hasher = FnvHasher::with_key(hash);
        hasher.write(bytes);
        hasher.finish()
    }
    fn of(value: &Value) -> u64 {
        let start = |kind: &[u8]| mix(FnvHasher::default().finish(), kind);
        match value {
            Value::Array(items) => {
                items.iter().fold(start(b"["), |hash, item| mix(hash, &of(item).to_le_bytes()))
            }
            Value::Object(map) => map.iter().fold(start(b"{"), |sum, (key, item)| {
                sum.wrapping_add(mix(start(key.as_bytes()), &of(item).to_le_bytes()))
            }),
            Value::Number(number) => {
                mix(start(b"0"), &number.as_f64().unwrap_or(0.0).to_le_bytes())
            }
            other => start(other.to_string().as_bytes()),
        }
    }
    format!("{:016x}", of(value))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Stored hand-ins and drafts are found by it.
    #[test]
    fn a_fingerprint_never_changes() {
        for value in [json!({ "a": [1, "é"], "b": null }), json!({ "b": null, "a": [1.0, "é"] })]
        {
            assert_eq!(fingerprint(&value), "35cf0f5af310309c");
        }
    }
}
