//! The page's handle on the relay, an MQTT broker that carries a room's sealed messages.
//! `public/relay/` holds the client, which runs in a worker so that a hidden tab keeps its pace.

use std::cell::OnceCell;
use std::rc::{Rc, Weak};

use js_sys::{Promise, Uint8Array};
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_browser::PageClock;
use reflexion_browser::site::script;
use reflexion_core::Clock;
use reflexion_core::text::Message;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Url;

use crate::browser::page::window;

const SCRIPT: &str = "relay/link.js";
const FETCH_AGAIN_MS: u32 = 3000;

#[wasm_bindgen]
extern "C" {
    type Module;
    #[wasm_bindgen(method)]
    fn connect(this: &Module, address: &str, topics: Vec<String>, listener: JsValue) -> Link;
    #[wasm_bindgen(method)]
    fn site(this: &Module) -> Promise;

    type Link;
    #[wasm_bindgen(method)]
    fn publish(this: &Link, topic: &str, bytes: Uint8Array);
    #[wasm_bindgen(method)]
    fn wake(this: &Link);
    #[wasm_bindgen(method)]
    fn close(this: &Link);

    type Found;
    #[wasm_bindgen(method, getter, js_name = hasRelay)]
    fn has_relay(this: &Found) -> bool;
    #[wasm_bindgen(method, getter)]
    fn pages(this: &Found) -> Vec<String>;
}

#[derive(Clone, Debug, PartialEq)]
pub enum State {
    /// The first try is under way.
    Connecting,
    /// Connected and subscribed.
    Up,
    /// Why not. It stands while the client goes on trying.
    Down(Message),
}

/// What the relay tells its listener.
pub enum Heard {
    /// Subscribed, for the first time or again, or awake after a sleep. Anything may have been missed.
    Up,
    /// The payload of a message on one of the topics.
    Bytes(Vec<u8>),
    /// Once a second, whether up or down. Unlike the page's timers, it keeps time in a hidden tab.
    Beat,
}

/// A connection that mends itself until its last handle is dropped. What has been published by
/// then is still sent.
#[derive(Clone)]
pub struct Relay(Rc<Inner>);

struct Inner {
    state: ArcRwSignal<State>,
    link: OnceCell<Link>,
}

impl Relay {
    /// Connects to `address`, or with `None` to this site's own relay, and subscribes to `topics`.
    /// The listener is never called from within a method of the relay.
    pub fn connect(
        address: Option<&str>,
        topics: Vec<String>,
        listener: impl Fn(Heard) + 'static,
    ) -> Self {
        let state = ArcRwSignal::new(State::Connecting);
        let inner = Rc::new(Inner { state, link: OnceCell::new() });
        match address.map_or_else(own_address, read_address) {
            Ok(address) => {
                spawn_local(start(Rc::downgrade(&inner), address, topics, Box::new(listener)));
            }
            Err(why) => inner.set(State::Down(why)),
        }
        Self(inner)
    }

    pub fn state(&self) -> ArcReadSignal<State> {
        self.0.state.read_only()
    }

    /// Sends at most once. While the relay is down, the message is dropped.
    pub fn publish(&self, topic: &str, bytes: &[u8]) {
        if let Some(link) = self.0.link.get() {
            link.publish(topic, bytes.into());
        }
    }

    /// Tries again now, as it does by itself when the device wakes or comes online.
    pub fn retry(&self) {
        if let Some(link) = self.0.link.get() {
            link.wake();
        }
    }
}

impl Inner {
    fn set(&self, state: State) {
        if self.state.with_untracked(|known| *known != state) {
            self.state.set(state);
        }
    }
}

impl Drop for Inner {
    fn drop(&mut self) {
        if let Some(link) = self.link.get() {
            link.close();
        }
    }
}

async fn start(
    relay: Weak<Inner>,
    address: String,
    topics: Vec<String>,
    listener: Box<dyn Fn(Heard)>,
) {
    let host = Url::new(&address).map(|url| url.host()).unwrap_or_default();
    let (module, inner) = loop {
        let module = script::<Module>(SCRIPT).await;
        let Some(inner) = relay.upgrade() else { return };
        match module {
            Some(module) => break (module, inner),
            None => inner.set(State::Down(reason("unloaded", &host))),
        }
        drop(inner);
        PageClock.sleep(FETCH_AGAIN_MS).await;
    };
    let hear = move |kind: String, bytes: Option<Vec<u8>>| {
        let Some(inner) = relay.upgrade() else { return };
        match kind.as_str() {
            "bytes" => listener(Heard::Bytes(bytes.unwrap_or_default())),
            "beat" => listener(Heard::Beat),
            "up" => {
                inner.set(State::Up);
                listener(Heard::Up);
            }
            fault => inner.set(State::Down(reason(fault, &host))),
        }
    };
    let hear = Closure::<dyn Fn(_, _)>::new(hear).into_js_value();
    _ = inner.link.set(module.connect(&address, topics, hear));
}

fn reason(fault: &str, host: &str) -> Message {
    let message = match fault {
        "unloaded" => Message::new("relay.unloaded"),
        "offline" => Message::new("relay.offline"),
        "silent" => Message::new("relay.silent"),
        "lost" => Message::new("relay.lost"),
        "unwelcome" => {
            let origin = window().location().origin().unwrap_or_default();
            Message::new("relay.unwelcome").with("origin", origin)
        }
        "full" => Message::new("relay.full"),
        "denied" => Message::new("relay.denied"),
        "forbidden" => Message::new("relay.forbidden"),
        "foreign" => Message::new("relay.foreign"),
        _ => Message::new("relay.unreachable"),
    };
    message.with("host", host)
}

fn own_address() -> Result<String, Message> {
    let page = window().location().href().unwrap_or_default();
    let relay = Url::new_with_base("relay", &page).map(|url| url.href()).unwrap_or_default();
    read_address(&relay)
}

/// A relay's address as someone typed it, in full, or why this page cannot connect to it.
pub fn read_address(typed: &str) -> Result<String, Message> {
    let typed = typed.trim();
    let is_secure = window().location().protocol().is_ok_and(|scheme| scheme == "https:");
    let (scheme, rest) = typed.split_once("://").unwrap_or(("wss", typed));
    let scheme = match scheme.to_ascii_lowercase().as_str() {
        "ws" | "http" => "ws",
        "wss" | "https" => "wss",
        "mqtt" | "mqtts" | "tcp" | "ssl" => return Err(Message::new("relay.not-websocket")),
        _ => return Err(Message::new("relay.bad-address")),
    };
    let url = Url::new(&format!("{scheme}://{rest}")).ok();
    let url = url.filter(|url| !rest.contains([' ', '#']) && !url.hostname().is_empty());
    let url = url.ok_or_else(|| Message::new("relay.bad-address"))?;
    if is_secure && scheme == "ws" && !is_loopback(&url) {
        return Err(Message::new("relay.insecure").with("host", url.host()));
    }
    Ok(url.href())
}

/// What a teacher should know before this address goes into everyone's link.
pub fn caution(address: &str) -> Option<Message> {
    let url = Url::new(address).ok()?;
    if !url.username().is_empty() || !url.password().is_empty() {
        return Some(Message::new("relay.password-in-link"));
    }
    is_loopback(&url).then(|| Message::new("relay.loopback").with("host", url.host()))
}

fn is_loopback(url: &Url) -> bool {
    let name = url.hostname();
    let is_number = name.bytes().all(|byte| byte == b'.' || byte.is_ascii_digit());
    name == "localhost" || name == "[::1]" || (is_number && name.starts_with("127."))
}

/// What the server of this page offers a room.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Site {
    /// It embeds a relay, which `Relay::connect(None, ..)` reaches.
    pub has_relay: bool,
    /// The addresses at which a phone can open this page, the likeliest first, without a fragment.
    /// With none, only this computer can: the server must be started again with `--host`.
    pub pages: Vec<String>,
}

/// Asks this page's own server, and no other.
pub async fn site() -> Result<Site, Message> {
    let unloaded = || Message::new("relay.unloaded");
    let module = script::<Module>(SCRIPT).await.ok_or_else(unloaded)?;
    let found: Found =
        JsFuture::from(module.site()).await.map_err(|_| unloaded())?.unchecked_into();
    Ok(Site { has_relay: found.has_relay(), pages: found.pages() })
}
