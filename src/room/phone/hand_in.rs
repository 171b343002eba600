//! Handing in without the relay. What the attendee wrote becomes an ordinary hand-in, of a run
//! that has not begun, so the class table takes it even after the room has closed.
//! Making one fetches nothing, since the network is probably away.

use leptos::prelude::*;
use reflexion_browser::blobs;
use reflexion_core::link::{self, address};
use reflexion_core::recipe::{Recipe, json};
use reflexion_core::record::Record;
use reflexion_core::text::{Arg, Locale, Message};
use reflexion_room::activity::{Field, Sheet};
use reflexion_workbench::files::stored;
use reflexion_workbench::share::HandIn;
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::seat::Seat;
use crate::browser::storage::hand_ins;
use crate::browser::{files, page, share};
use crate::share::copyable;
use crate::t;
use crate::widgets::{button, hint, latest, modal, note};

#[wasm_bindgen]
extern "C" {
    type CompressionStream;
    #[wasm_bindgen(constructor, catch)]
    fn new(format: &str) -> Result<CompressionStream, JsValue>;

    type Streamed;
    #[wasm_bindgen(method)]
    fn stream(this: &Streamed) -> Streamed;
    #[wasm_bindgen(method, js_name = pipeThrough)]
    fn pipe_through(this: &Streamed, through: &CompressionStream) -> Streamed;

    type Response;
    #[wasm_bindgen(constructor)]
    fn new(body: &Streamed) -> Response;
    #[wasm_bindgen(method)]
    fn blob(this: &Response) -> js_sys::Promise;
}

pub(super) fn dialog(seat: Seat, close: impl Fn() + 'static) -> AnyView {
    let body = match seat.sheet.get().map(|sheet| hand_in(seat, &sheet)) {
        Some(Ok(hand_in)) => ways(&hand_in),
        Some(Err(cause)) => note("bad", cause.to_string()),
        None => view! { <p>{t("phone.other-way-no-task")}</p> }.into_any(),
    };
    let body = view! { <div class="dialog-body">{body}</div> }.into_any();
    modal("", t("phone.other-way"), close, body)
}

fn ways(hand_in: &HandIn) -> AnyView {
    let (name, text) = (stored::file_name(&hand_in.name, HandIn::ENDING), json::write(hand_in));
    let packed = text.clone();
    let made = latest(LocalResource::new(move || link_to(packed.clone())));
    let link = move || {
        Some(match made.get()? {
            Some(link) => untrack(|| copyable(t("share.link"), t("share.copy-link"), link)),
            None => hint(t("phone.other-way-no-link")),
        })
    };
    view! {
        <p>{t("phone.other-way-hint")}</p>
        {note("quiet", t("hand-in.send"))}
        {link}
        {button("primary", None, t("share.file"), move || files::download(&name, &text))}
    }
    .into_any()
}

/// Its fixed parts are in English, so that the whole room's hand-ins come into one table.
fn hand_in(seat: Seat, sheet: &Sheet) -> Result<HandIn, Message> {
    let title = Message::new("phone.not-run").with_arg("title", sheet.title.clone());
    let title = title.said_in(Locale::English);
    let instructions = match &sheet.instructions {
        Arg::Message(message) => message.said_in(Locale::English),
        Arg::Text(text) => text.clone(),
    };
    let labelled =
        |field: &Field| format!("{}:\n{}", field.label.said_in(Locale::English), seat.text(field));
    let written = match &sheet.fields[..] {
        [only] => seat.text(only),
        several => several.iter().map(labelled).collect::<Vec<_>>().join("\n\n"),
    };
    let recipe = Recipe::read_unchecked(&json!({
        "title": title,
        "prompt": written,
        "exercise": { "instructions": instructions, "given": { "title": title } },
    }));
    let run = Record::of_resolved(page::new_id(), page::timestamp(), recipe, 0);
    HandIn::new(&seat.status.read().name, hand_ins::sender(), page::timestamp(), run)
}

/// Other links are packed by the worker, which a phone does not have.
async fn link_to(text: String) -> Option<String> {
    let plain = blobs::blob(&text).unchecked_into::<Streamed>().stream();
    let packed = Response::new(&plain.pipe_through(&CompressionStream::new("deflate").ok()?));
    let packed = JsFuture::from(packed.blob()).await.ok()?;
    let link = share::link_to(&link::of_zlib(&blobs::bytes(packed.unchecked_ref()).await.ok()?));
    (link.len() <= address::MAX_LENGTH).then_some(link)
}
