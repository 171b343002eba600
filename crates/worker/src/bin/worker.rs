//! The worker. The page starts one instance for the engine and one for checks and YAML.

#[cfg(target_arch = "wasm32")]
fn main() {
    reflexion_browser::language::install_in_worker();
    reflexion_core::text::date::follow(reflexion_browser::page::local_day);
    reflexion_worker::in_worker::listen();
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    eprintln!("This program runs in a browser. Use: npm start");
}
