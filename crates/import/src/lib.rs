//! Reading the files that people bring. Only the workers link this crate, since its parsers and its
//! tables of encodings are large.
//!
//! - [`bring::read`] makes a recipe of a chat request, a curl command, a promptfoo config or a prompt.
//! - [`cases::read`] makes cases of a table, a workbook or JSON.
//! - [`paper::read`] reads a HotpotQA log of the Reflexion paper's authors.
//! - [`decode::text`] gives the text of any other file.
//! - [`yaml::read`], [`yaml::write`] and [`yaml::rewrite`] turn a recipe's text into a document and back.

pub mod bring;
pub mod cases;
pub mod decode;
pub mod paper;
pub mod yaml;
