//! Reading the files that people bring: cases in tables and workbooks, and recipes in YAML.

pub mod cases;
pub mod yaml;
