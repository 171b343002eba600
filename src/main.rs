//! The page's binary.

fn main() {
    #[cfg(target_arch = "wasm32")]
    {
        reflexion_browser::install_english!("../public/locales/en", opening);
        reflexion_page::start();
    }
    #[cfg(not(target_arch = "wasm32"))]
    eprintln!("This program runs in a browser. Use: npm start");
}
