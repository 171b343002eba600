//! The English catalogue, compiled in because the engine words failures for the model with it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::Message;

const FILES: [&str; 19] = [
    include_str!("../../locales/en/agents.json"),
    include_str!("../../locales/en/cases.json"),
    include_str!("../../locales/en/checks.json"),
    include_str!("../../locales/en/client.json"),
    include_str!("../../locales/en/code.json"),
    include_str!("../../locales/en/compare.json"),
    include_str!("../../locales/en/files.json"),
    include_str!("../../locales/en/judge.json"),
    include_str!("../../locales/en/pitfalls.json"),
    include_str!("../../locales/en/recipe.json"),
    include_str!("../../locales/en/run.json"),
    include_str!("../../locales/en/scene.json"),
    include_str!("../../locales/en/ui.json"),
    include_str!("../../locales/en/worlds.json"),
    include_str!("../../locales/en/learn.json"),
    include_str!("../../locales/en/share.json"),
    include_str!("../../locales/en/present.json"),
    include_str!("../../locales/en/offline.json"),
    include_str!("../../locales/en/language.json"),
];

static ENGLISH: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    let mut entries = BTreeMap::new();
    for file in FILES {
        let file: serde_json::Value = serde_json::from_str(file).expect("a catalogue is JSON");
        for (code, text) in file.as_object().into_iter().flatten() {
            entries.insert(code.clone(), text.as_str().unwrap_or_default().to_owned());
        }
    }
    entries
});

/// Every English entry, by code.
pub fn english() -> &'static BTreeMap<String, String> {
    &ENGLISH
}

/// Whether the catalogue has `code`, alone or in plural forms.
pub fn has_code(code: &str) -> bool {
    ENGLISH.contains_key(code) || ENGLISH.contains_key(&format!("{code}.other"))
}

pub(super) fn word(message: &Message) -> String {
    let Message { code, args } = message;
    let one = args.get("count").is_some_and(|count| count.to_string() == "1");
    let form = if one { "one" } else { "other" };
    let Some(entry) = ENGLISH.get(code).or_else(|| ENGLISH.get(&format!("{code}.{form}"))) else {
        return args.iter().fold(code.clone(), |all, (name, arg)| format!("{all} {name}={arg}"));
    };

    let mut pieces = entry.split('{');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('}').and_then(|(name, rest)| Some((args.get(name)?, rest))) {
            Some((arg, rest)) => text.extend([&arg.to_string(), rest]),
            None => text.extend(["{", piece]),
        }
    }
    text
}
