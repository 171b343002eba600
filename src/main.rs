//! The page.

#[cfg(target_arch = "wasm32")]
mod ui;

#[cfg(target_arch = "wasm32")]
fn main() {
    use reflexion::browser::{api, language, page};

    language::install_in_page();
    reflexion::playback::date::follow(page::local_day);
    api::install();
    wasm_bindgen_futures::spawn_local(async {
        language::prepare().await;
        ui::mount();
    });
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    eprintln!("This program runs in a browser. Use: npm start");
}
