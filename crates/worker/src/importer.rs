//! The worker that reads files of cases.

use reflexion_browser::blobs;
use reflexion_browser::channel::{Inbox, Outbox};
use reflexion_core::cases::Choices;
use reflexion_import::cases;

use crate::calls::take_calls;

/// Answers each file that the page sends with the cases in it.
pub fn read_files() {
    take_calls(|outbox: Outbox, mut inbox: Inbox| async move {
        let order: Option<(String, Choices)> = inbox.next().await;
        if let Some(((name, choices), file)) = order.zip(inbox.attachment().await) {
            let bytes = blobs::bytes(&file).await;
            outbox.send(&bytes.and_then(|bytes| cases::read(&bytes, &name, &choices)));
        }
    });
}
