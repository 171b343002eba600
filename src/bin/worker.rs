//! The worker: it answers each `Job` with a `Done`, as JSON text.

#[cfg(target_arch = "wasm32")]
fn main() {
    use reflexion::jobs::{Done, Job};
    use reflexion::recipe::json;
    use wasm_bindgen::prelude::*;
    use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

    let post = |text: &str| {
        let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
        scope.post_message(&text.into()).expect("text can be posted");
    };
    let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
        let job = json::parse_stored(&event.data().as_string().unwrap_or_default());
        post(&json::write(&job.map_or_else(Done::Refused, Job::perform)));
    });
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    scope.set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
    post("ready");
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    eprintln!("This program runs in a browser. Use: npm start");
}
