//! Code that the opening screen does without. In a release, Leptos's splitter moves whatever is
//! reached only through [`later!`] into other modules. Most of it is in the second module, which
//! is fetched once the page is ready.

pub mod parts;
mod view;

use std::time::Duration;

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_browser::within;
use reflexion_core::text::Message;
pub use view::{Fetch, Frame, view};

/// Until then the network is left to the font and the first frames.
const FETCH_AFTER: Duration = Duration::from_secs(2);
const DEADLINE_MS: u32 = 120_000;

/// Calls a function once its code has come. Each argument is a variable, with its type.
///
/// - `later!(library::view(import: Import))` is that view, drawn untracked, or else why it could
///   not be loaded. A [`Frame`] after the call says where that is shown.
/// - `later!(async check(answer: String) -> Verdict)` is a future of `Result<Verdict, Message>`.
///
/// With `in stage:`, `in room:` or `in phone:` before the call, its code is in that one of [`parts`].
macro_rules! later {
    (in $part:ident: async $($function:ident)::+($($name:ident: $type:ty),*) -> $output:ty) => {{
        type Start = fn($($type),*) -> futures::future::LocalBoxFuture<'static, $output>;
        let fetch = later!(@fetch $part, Start, |$($name),*| Box::pin($($function)::+($($name),*)));
        async move { Ok::<_, reflexion_core::text::Message>(fetch().await?($($name),*).await) }
    }};
    (in $part:ident: $($function:ident)::+($($name:ident: $type:ty),*)) => {
        later!(in $part: $($function)::+($($name: $type),*), $crate::later::Frame::InPlace)
    };
    (in $part:ident: $($function:ident)::+($($name:ident: $type:ty),*), $frame:expr) => {{
        type Draw = fn($($type),*) -> leptos::prelude::AnyView;
        thread_local!(static DRAW: std::cell::Cell<Option<Draw>> = const { std::cell::Cell::new(None) });
        let fetch = later!(@fetch $part, Draw, $($function)::+);
        $crate::later::view(&DRAW, fetch, move |draw| draw($(Clone::clone(&$name)),*), $frame)
    }};
    (@fetch $part:ident, $type:ty, $value:expr) => {{
        let fetch: $crate::later::Fetch<$type> = || {
            Box::pin(async {
                $crate::later::in_time($crate::later::parts::$part()).await?;
                later!(@split $part, $type, $value).await.map_err(|_| $crate::later::unreachable())
            })
        };
        fetch
    }};
    // This is what `#[lazy]` stands for, but that panics when the module cannot be fetched.
    (@split $part:ident, $type:ty, $value:expr) => {{
        #[cfg(release)]
        #[leptos::wasm_split::wasm_split($part, wasm_split_path = leptos::wasm_split, fallible)]
        fn fetch() -> Result<$type, leptos::wasm_split::SplitLoaderError> {
            Ok($value)
        }
        #[cfg(not(release))]
        async fn fetch() -> Result<$type, leptos::wasm_split::SplitLoaderError> {
            Ok($value)
        }
        fetch()
    }};
    ($($call:tt)+) => {
        later!(in later: $($call)+)
    };
}
pub(crate) use later;

/// For [`later!`] alone.
pub async fn in_time(part: parts::Coming) -> Result<(), Message> {
    within(DEADLINE_MS, part).await.flatten().ok_or_else(unreachable)
}

/// For [`later!`] alone.
pub fn unreachable() -> Message {
    Message::new("later.unreachable")
}

/// Waits until the second module is there.
pub async fn arrival() -> Result<(), Message> {
    in_time(parts::later()).await
}

/// Fetches the second module at the first sign of the person, or after a moment.
pub fn fetch_ahead() {
    let fetch = || spawn_local(async { _ = arrival().await });
    let listeners = StoredValue::new(Vec::<WindowListenerHandle>::new());
    let once = move || {
        let waiting = std::mem::take(&mut *listeners.write_value());
        if !waiting.is_empty() {
            waiting.into_iter().for_each(WindowListenerHandle::remove);
            fetch();
        }
    };
    let signs = ["pointermove", "pointerdown", "keydown", "dragenter"];
    listeners
        .set_value(signs.map(|sign| window_event_listener_untyped(sign, move |_| once())).into());
    set_timeout(once, FETCH_AFTER);
    window_event_listener(ev::online, move |_| fetch());
}
