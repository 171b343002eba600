//! The worker that reads the files that people bring.

use reflexion_browser::blobs;
use reflexion_browser::channel::{Inbox, Outbox};
use reflexion_core::brought::Brought;
use reflexion_core::file::{Request, too_large};
use reflexion_core::text::Message;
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
            Request::Code { .. } => {}
        }
    });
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
