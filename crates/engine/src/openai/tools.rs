//! Putting tool calls together from their fragments.

use serde_json::Value;

use super::filled;
use reflexion_core::record::ToolCall;

/// What a call counts towards the reply's size before it holds anything. It bounds their number.
const CALL_BYTES: usize = 1024;

#[derive(Default)]
pub(super) struct ToolCalls {
    calls: Vec<(Option<u64>, ToolCall)>,
    pub bytes: usize,
}

impl ToolCalls {
    pub fn add(&mut self, fragment: &Value) {
        let Some(fields) = fragment.as_object() else { return };
        let (id, index) = (filled(&fragment["id"]), fragment["index"].as_u64());
        let name = filled(&fragment["function"]["name"]);
        let at = self.find(id, index, name).unwrap_or_else(|| {
            self.calls.push((index, ToolCall::default()));
            self.bytes += CALL_BYTES;
            self.calls.len() - 1
        });

        let call = &mut self.calls[at].1;
        for (field, value) in [(&mut call.id, id), (&mut call.name, name)] {
            // Some servers repeat these in every fragment.
            if let Some(value) = value.filter(|value| value != field) {
                *field += value;
                self.bytes += value.len();
            }
        }
        let arguments = match &fragment["function"]["arguments"] {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            parsed => parsed.to_string(),
        };
        call.arguments += &arguments;
        self.bytes += arguments.len();
        for (field, value) in fields {
            if !matches!(field.as_str(), "id" | "index" | "type" | "function") && !value.is_null() {
                self.bytes += field.len() + value.to_string().len();
                call.extra.insert(field.clone(), value.clone());
            }
        }
    }

    /// The call that a fragment continues: by id, then by index, then the last if it names no tool.
    fn find(&self, id: Option<&str>, index: Option<u64>, name: Option<&str>) -> Option<usize> {
        let indexed = self.calls.iter().rposition(|(own, _)| index.is_some() && *own == index);
        match id {
            Some(id) => (self.calls.iter().rposition(|(_, call)| call.id == id))
                .or(indexed.filter(|&at| self.calls[at].1.id.is_empty())),
            None => indexed.or(self.calls.len().checked_sub(1).filter(|_| name.is_none())),
        }
    }

    pub fn finish(self) -> Vec<ToolCall> {
        let with_id = |(number, (_, mut call)): (usize, (_, ToolCall))| {
            // A tool's result must name its call.
            if call.id.is_empty() {
                call.id = format!("call{number:05}");
            }
            call
        };
        self.calls.into_iter().enumerate().map(with_id).collect()
    }
}
