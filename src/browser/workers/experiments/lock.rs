//! What keeps two tabs from paying for the same calls.

use futures::channel::oneshot;
use futures::future::{Either, select};
use js_sys::{Array, Function, JSON, Promise, Reflect};
use reflexion_browser::within;
use reflexion_core::text::Message;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{BroadcastChannel, MessageEvent};

/// How long another tab is given to say that it holds a lock.
const ANSWER_MS: u32 = 500;
const QUESTION: &str = "held?";
const ROOM: &str = "room";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["navigator", "locks"], js_name = request)]
    fn request_lock(name: &str, options: &JsValue, granted: &JsValue) -> Result<Promise, JsValue>;

    #[wasm_bindgen(catch, js_namespace = ["navigator", "locks"], js_name = query)]
    fn query_locks() -> Result<Promise, JsValue>;
}

/// It is let go when it is dropped, or its tab is closed.
pub enum Lock {
    /// A Web Lock, which also keeps the browser from freezing this tab while it is hidden.
    Granted(Function),
    /// A plain-http page has no Web Locks. There, a holder answers whoever asks.
    Announced(#[expect(dead_code, reason = "it answers until it is dropped")] Option<Line>),
}

impl Lock {
    /// For as long as the experiment `id` runs.
    pub async fn take(id: &str) -> Result<Self, Message> {
        Self::named(&running(id)).await.ok_or_else(|| Message::new("compare.elsewhere"))
    }

    /// For as long as this tab alone has some of its replies.
    pub async fn for_unsaved(id: &str) -> Option<Self> {
        Self::named(&unsaved(id)).await
    }

    /// For as long as this tab hosts the live room.
    pub async fn for_room() -> Option<Self> {
        Self::named(ROOM).await
    }

    pub async fn is_room_held() -> bool {
        is_held(ROOM).await
    }

    pub async fn is_running(id: &str) -> bool {
        is_held(&running(id)).await
    }

    pub async fn is_unsaved(id: &str) -> bool {
        is_held(&unsaved(id)).await
    }

    async fn named(name: &str) -> Option<Self> {
        let mut lock = None;
        let held = Promise::new(&mut |release, _| lock = Some(Self::Granted(release)));
        let (sender, is_ours) = oneshot::channel();
        let granted = Closure::once_into_js(move |lock: JsValue| {
            _ = sender.send(!lock.is_null());
            held
        });
        let options = JSON::parse(r#"{"ifAvailable":true}"#).unwrap_or_default();
        if let Ok(request) = request_lock(name, &options, &granted)
            && let Either::Left((Ok(is_ours), _)) = select(is_ours, JsFuture::from(request)).await
        {
            return lock.filter(|_| is_ours);
        }
        // It answers from the start, so that of two which ask at once not both go on.
        let (line, is_answered) = Line::ask(name, true).await;
        (!is_answered).then_some(Self::Announced(line))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Self::Granted(release) = self {
            _ = release.call0(&JsValue::NULL);
        }
    }
}

fn running(id: &str) -> String {
    format!("experiment:{id}")
}

fn unsaved(id: &str) -> String {
    format!("unsaved:{id}")
}

/// By any tab, this one too.
async fn is_held(name: &str) -> bool {
    let Ok(state) = async { JsFuture::from(query_locks()?).await }.await else {
        return Line::ask(name, false).await.1;
    };
    let get = |from: &JsValue, key: &str| Reflect::get(from, &key.into()).unwrap_or_default();
    Array::from(&get(&state, "held")).iter().any(|lock| get(&lock, "name") == name)
}

/// An open channel to the other tabs.
pub struct Line {
    channel: BroadcastChannel,
    _listener: Closure<dyn FnMut(MessageEvent)>,
}

impl Line {
    /// Gives whether anyone says that they hold `name`. If it `claims` that itself, it says so too.
    async fn ask(name: &str, claims: bool) -> (Option<Self>, bool) {
        let Ok(channel) = BroadcastChannel::new(&format!("reflexion.{name}")) else {
            return (None, false);
        };
        let (sender, answer) = oneshot::channel();
        let (mut sender, back) = (Some(sender), channel.clone());
        let listener = Closure::<dyn FnMut(_)>::new(move |event: MessageEvent| {
            if event.data() != QUESTION {
                _ = sender.take().map(|sender| sender.send(()));
            } else if claims {
                _ = back.post_message(&"held".into());
            }
        });
        channel.set_onmessage(Some(listener.as_ref().unchecked_ref()));
        _ = channel.post_message(&QUESTION.into());
        let line = Self { channel, _listener: listener };
        (Some(line), within(ANSWER_MS, answer).await.is_some())
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.channel.set_onmessage(None);
        self.channel.close();
    }
}
