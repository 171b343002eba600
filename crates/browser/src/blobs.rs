//! Reading and making files.

use js_sys::{Array, Uint8Array};
use reflexion_core::file::too_large;
use reflexion_core::text::Message;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

/// A file over the limit is refused before it is read.
pub async fn bytes(file: &Blob) -> Result<Vec<u8>, Message> {
    if let Some(refusal) = too_large(file.size() as usize) {
        return Err(refusal);
    }
    let buffer = JsFuture::from(file.array_buffer()).await;
    Ok(Uint8Array::new(&buffer.map_err(|_| Message::new("import.unreadable"))?).to_vec())
}

/// As UTF-8, whatever its size. It is for the large files that the page itself has written, and for
/// a look at how a file opens. The importer reads all others.
pub async fn text(file: &Blob) -> Result<String, Message> {
    let text = JsFuture::from(file.text()).await.ok().and_then(|text| text.as_string());
    text.ok_or_else(|| Message::new("import.unreadable"))
}

/// A file that holds `text`.
pub fn blob(text: &str) -> Blob {
    Blob::new_with_str_sequence(&Array::of1(&text.into())).expect("text makes a blob")
}
