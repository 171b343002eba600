//! The fuzz targets feed the same oracles as the property tests do.

use std::fs;

#[path = "../native/properties/oracles/mod.rs"]
pub mod oracles;

#[macro_export]
macro_rules! target {
    ($name:ident) => {
        libfuzzer_sys::fuzz_target!(
            init: $crate::sow(stringify!($name), $crate::oracles::$name::seeds()),
            |bytes: &[u8]| $crate::oracles::$name::check(bytes)
        );
    };
}

/// Puts `seeds` where `cargo fuzz run` is about to look for its corpus.
pub fn sow(target: &str, seeds: Vec<Vec<u8>>) {
    let folder = format!("{}/corpus/{target}", env!("CARGO_MANIFEST_DIR"));
    fs::create_dir_all(&folder).expect("the corpus can be written");
    for (number, seed) in seeds.iter().enumerate() {
        fs::write(format!("{folder}/seed-{number}"), seed).expect("the corpus can be written");
    }
}
