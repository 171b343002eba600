//! The worker. The page starts one instance for the engine and one for checks and YAML.

#[cfg(target_arch = "wasm32")]
fn main() {
    reflexion_browser::install_english!("../../../../public/locales/en");
    reflexion_worker::take_orders();
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    eprintln!("This program runs in a browser. Use: npm start");
}
