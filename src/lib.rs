//! Everything in Reflexion Playground but its views. `docs/architecture.md` is the map.

#[cfg(target_arch = "wasm32")]
pub mod browser;
pub mod checks;
pub mod compare;
pub mod editing;
pub mod engine;
pub mod files;
pub mod learn;
pub mod openai;
pub mod playback;
pub mod protocol;
pub mod recipe;
pub mod record;
pub mod share;
pub mod text;
pub mod worlds;
