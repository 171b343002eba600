//! The worker that reads files of cases.

use reflexion_browser::blobs;
use reflexion_browser::calls::take_calls;
use reflexion_browser::channel::{Inbox, Outbox};
use reflexion_core::cases::Choices;
use reflexion_import::cases;

pub fn listen() {
    take_calls(|outbox: Outbox, mut inbox: Inbox| async move {
        let order: Option<(String, Choices)> = inbox.next().await;
        if let Some(((name, choices), file)) = order.zip(inbox.attachment().await) {
            let bytes = blobs::bytes(&file).await;
            outbox.send(&bytes.and_then(|bytes| cases::read(&bytes, &name, &choices)));
        }
    });
}
