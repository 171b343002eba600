//! A short name for a JSON value.

use serde_json::Value;

/// FNV-1a of a value, whatever the order of its keys and the spelling of its numbers.
pub fn fingerprint(value: &Value) -> String {
    fn mix(hash: u64, bytes: &[u8]) -> u64 {
        bytes
            .iter()
            .fold(hash, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3))
    }
    fn of(value: &Value) -> u64 {
        let start = |kind: &[u8]| mix(0xcbf2_9ce4_8422_2325, kind);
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
