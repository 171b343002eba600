//! A file that a person brings: how large it may be, and what the importer is asked to make of it.

use serde::{Deserialize, Serialize};

use crate::cases::Choices;
use crate::code::Format;
use crate::text::Message;

pub const MAX_FILE_BYTES: usize = 50 << 20;

/// From the page to the importer. The file follows.
#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Gives its text, or a refusal.
    Text,
    /// Gives a [`Reading`](crate::cases::Reading), or a refusal.
    Cases { name: String, choices: Box<Choices> },
    /// Gives a [`Log`](crate::paper::Log), or a refusal.
    Log,
    /// Gives a [`Brought`](crate::brought::Brought), or a refusal. A file follows for each name, and
    /// the first may refer to the others.
    Recipe { names: Vec<String> },
    /// Gives [`Code`](crate::code::Code), or a refusal. The file is a recipe as JSON, and `model` is
    /// for the roles that name none.
    Code { format: Format, model: Option<String> },
}

/// The refusal for a file of this size, if any. Ask before reading the file into memory.
pub fn too_large(bytes: usize) -> Option<Message> {
    (bytes > MAX_FILE_BYTES).then(|| {
        // Rounded up, so that a file just over the limit is not said to be at it.
        let tenths = (bytes as u64 * 10).div_ceil(1 << 20);
        Message::new("file.too-large")
            .with("size", format_args!("{}.{}", tenths / 10, tenths % 10))
            .with("limit", MAX_FILE_BYTES >> 20)
    })
}
