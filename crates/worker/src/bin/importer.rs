//! The worker that reads the files that people bring.

#[cfg(target_arch = "wasm32")]
fn main() {
    reflexion_browser::install_english!("../../../../public/locales/en");
    reflexion_worker::read_files();
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    eprintln!("This program runs in a browser. Use: npm start");
}
