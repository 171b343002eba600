//! The worker that reads the files that people bring.

use reflexion_browser::blobs;
use reflexion_browser::channel::{Inbox, Outbox};
use reflexion_core::file::Request;
use reflexion_import::{cases, decode, paper};

use crate::calls::take_calls;

/// Answers each file that the page sends with its text, or with the cases or the log in it.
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
        }
    });
}
