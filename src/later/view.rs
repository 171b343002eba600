//! What stands in the place of a view whose code has not come.

use std::cell::Cell;
use std::thread::LocalKey;
use std::time::Duration;

use futures::future::LocalBoxFuture;
use leptos::prelude::*;
use reflexion_core::text::Message;

use crate::widgets::{failure, hint, modal};
use crate::{focus, t};

/// A shorter wait passes without a word.
const LATE_AFTER: Duration = Duration::from_millis(300);

pub type Fetch<T> = fn() -> LocalBoxFuture<'static, Result<T, Message>>;

/// Where a view says that it is late, or could not be loaded.
#[derive(Clone, Copy)]
pub enum Frame {
    InPlace,
    /// As the whole page below the header.
    Page,
    /// In a dialog, which the callback takes out.
    Dialog(Callback<()>),
}

impl Frame {
    pub fn dialog(close: impl Fn() + Send + Sync + 'static) -> Self {
        Self::Dialog(Callback::new(move |()| close()))
    }

    fn around(self, title: &str, notice: AnyView) -> AnyView {
        match self {
            Self::InPlace => notice,
            Self::Page => view! { <main class="not-loaded">{notice}</main> }.into_any(),
            Self::Dialog(close) => {
                let body = view! { <div class="dialog-body">{notice}</div> }.into_any();
                modal("", t(title), move || close.run(()), body)
            }
        }
    }
}

/// Draws at once if this place has had its function before.
pub fn view<F: Copy>(
    had: &'static LocalKey<Cell<Option<F>>>,
    fetch: Fetch<F>,
    call: impl Fn(F) -> AnyView + Send + Sync + 'static,
    frame: Frame,
) -> AnyView {
    let get = move || -> LocalBoxFuture<'static, _> {
        Box::pin(async move { fetch().await.map(|function| had.set(Some(function))) })
    };
    awaited(Box::new(get), Box::new(move || had.get().map(&call)), frame)
}

fn awaited(
    get: Box<dyn Fn() -> LocalBoxFuture<'static, Result<(), Message>>>,
    draw: Box<dyn Fn() -> Option<AnyView> + Send + Sync>,
    frame: Frame,
) -> AnyView {
    untrack(&draw).unwrap_or_else(|| {
        let (code, is_late) = (LocalResource::new(get), RwSignal::new(false));
        set_timeout(move || _ = is_late.try_set(true), LATE_AFTER);
        let content = move || {
            let outcome = code.get();
            let is_waiting = outcome.is_none() && is_late.get();
            untrack(|| match outcome {
                None => is_waiting
                    .then(|| frame.around("action.loading", hint(t("later.on-its-way"))))
                    .into_any(),
                Some(Ok(())) => {
                    if matches!(frame, Frame::Page) && is_late.get() {
                        focus::follow_view();
                    }
                    draw().into_any()
                }
                Some(Err(cause)) => {
                    frame.around("later.title", failure(&cause, move || code.refetch()))
                }
            })
        };
        content.into_any()
    })
}
