//! Writing a value as YAML.

use serde_json::Value;

use super::json;
use super::read::read;

/// Writes YAML that [`read`] turns back into `value`.
pub fn write(value: &Value) -> String {
    let options = serde_saphyr::ser_options! {
        compact_list_indent: false,
        folded_wrap_chars: usize::MAX,
    };
    // The library spells 1e-7 as `1.0e-7`, which among a case's variables would come back as text.
    // For such a rare value JSON, which is YAML too, is less tidy but exact.
    serde_saphyr::to_string_with_options(value, options)
        .ok()
        .filter(|yaml| read(yaml).is_ok_and(|document| document.value == *value))
        .unwrap_or_else(|| format!("{}\n", json::printable(&format!("{value:#}"))))
}
