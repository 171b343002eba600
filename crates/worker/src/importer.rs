//! The worker that reads the files that people bring, and writes the code that they take away.

use reflexion_browser::channel::{Inbox, Outbox};
use reflexion_browser::{blobs, catalogue};
use reflexion_core::brought::Brought;
use reflexion_core::code::{Code, Format};
use reflexion_core::file::{Request, too_large};
use reflexion_core::recipe::json;
use reflexion_core::text::{Locale, Message};
use reflexion_import::{bring, cases, decode, paper};

use crate::calls::take_calls;

/// Answers each file that the page sends with its text, or with the cases, the log or the recipe in it.
pub fn read_files() {
    take_calls(|outbox: Outbox, mut inbox: Inbox| async move {
        let request: Option<Request> = inbox.next().await;
        let Some((request, file)) = request.zip(inbox.attachment().await) else { return };
        let bytes = blobs::bytes(&file).await;
        match request {
            Request::Text => outbox.send(&bytes.and_then(|bytes| decode::text(&bytes))),
            Request::Log => outbox.send(&bytes.and_then(|bytes| paper::read(&bytes))),
            Request::Cases { name, choices } => {
                outbox.send(&bytes.and_then(|bytes| cases::read(&bytes, &name, &choices)))
            }
            Request::Recipe { names } => outbox.send(&recipe(bytes, &names, &mut inbox).await),
            Request::Code { format, model } => outbox.send(&code(bytes, format, model).await),
        }
    });
}

async fn code(
    recipe: Result<Vec<u8>, Message>,
    format: Format,
    model: Option<String>,
) -> Result<Code, Message> {
    let document = json::parse(&String::from_utf8_lossy(&recipe?))?;
    let language = document["language"].as_str().and_then(|tag| Locale::of(tag.trim()));
    catalogue::load_for_model(language.unwrap_or_default()).await?;
    reflexion_export::write(&document, format, model.as_deref())
}

/// The files after the `first` are still in the `inbox`.
async fn recipe(
    first: Result<Vec<u8>, Message>,
    names: &[String],
    inbox: &mut Inbox,
) -> Result<Brought, Message> {
    let mut contents = vec![first?];
    let mut total = contents[0].len();
    while contents.len() < names.len() {
        let file = inbox.attachment().await.ok_or_else(|| Message::new("import.unreadable"))?;
        total = total.saturating_add(file.size() as usize);
        too_large(total).map_or(Ok(()), Err)?;
        contents.push(blobs::bytes(&file).await?);
    }
    let files = names.iter().zip(&contents).map(|(name, bytes)| bring::File { name, bytes });
    bring::read(&Vec::from_iter(files))
}
