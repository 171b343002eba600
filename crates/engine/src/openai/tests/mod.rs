mod caps;
mod diagnoses;
mod failures;
mod field_cases;
mod reasoning;
mod requests;
mod routing;
mod stream;
mod tools;
mod window;
mod world;

use serde_json::{Value, json};

use super::*;
use reflexion_core::connection::{Connection, Diagnosis, DiagnosisKind, HttpRequest, Preset};
use reflexion_core::record::*;
use reflexion_core::text::{Message, english, has_code};
use world::*;

#[test]
fn the_catalogue_has_exactly_the_codes_in_the_source() {
    let folders = ["src/openai", "src/openai/client", "../core/src/connection"];
    let files = folders.into_iter().flat_map(|folder| std::fs::read_dir(folder).unwrap());
    let mut source: String =
        files.filter_map(|file| std::fs::read_to_string(file.unwrap().path()).ok()).collect();
    source += include_str!("../../../../core/src/record/call.rs");
    let used: Vec<_> = source.split('"').filter(|text| text.starts_with("client.")).collect();
    for code in &used {
        assert!(has_code(code), "{code} has no entry");
    }
    for code in english().keys().filter(|code| code.starts_with("client.")) {
        let code = code.trim_end_matches(".one").trim_end_matches(".other");
        assert!(used.contains(&code), "{code} is not used");
    }
}
