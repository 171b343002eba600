//! Reading a recipe from YAML or JSON, and writing one as YAML.

mod errors;
mod json;
mod read;
mod rewrite;
mod scalar;
#[cfg(test)]
mod tests;
mod tree;
mod values;
mod write;

pub use read::read;
pub(crate) use read::read_plain;
pub use rewrite::rewrite;
pub use write::write;
