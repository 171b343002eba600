//! What ReAct acts in: a household, and collections of documents. Commands and observations are in
//! English, whatever the page's language.

pub mod documents;
pub mod household;
pub mod react;
#[cfg(test)]
mod tests;
pub mod wikipedia;
