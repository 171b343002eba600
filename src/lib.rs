//! Everything in Reflexion Playground but its views. `docs/architecture.md` is the map.

pub mod checks;
pub mod engine;
pub mod files;
pub mod openai;
pub mod recipe;
pub mod record;
pub mod text;
