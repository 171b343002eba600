//! The worker that reads files of cases.

#[cfg(target_arch = "wasm32")]
fn main() {
    reflexion_browser::language::install_in_worker();
    reflexion_worker::importer::listen();
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    eprintln!("This program runs in a browser. Use: npm start");
}
