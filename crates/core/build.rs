//! Lists the files of text, and picks out the English that the opening screen needs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// The codes that are compiled into the page, each with all that is below it. Any other is fetched.
/// One that is missing here breaks nothing, but has the opening screen wait for its file, which
/// tests/browser/language.spec.js notices.
const FIRST: &str = "
    action actor-kind answer app case chart check-form.add check-form.hidden-badge check-form.own
    check-form.remove connect.change connect.title diagram diagram-again.reflexion diagram-busy
    diagram-idle examples field-type figure fork-open form kind.contains-json kind.regex
    language-menu library.untitled line list memory memory-kind nav outcome pane reply result role
    self-tests.name source stage stale stop.passed storage story strategy strategy-hint.reflexion
    summary theme transport trial upcoming.reflexion worker yaml.title language offline.title
";
/// The codes that this holds are compiled in too.
const OPENING: &str = "public/examples/order-json/recording.json";

fn main() {
    env::set_current_dir("../..").expect("the crate is in its workspace");
    for path in ["locales/en", "prompts", OPENING] {
        println!("cargo::rerun-if-changed=../../{path}");
    }
    let recording = read(Path::new(OPENING));
    let recorded = strings(&recording);
    let is_first = |code: &str| {
        let is_under = |head: &str| {
            code.strip_prefix(head).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        FIRST.split_whitespace().any(is_under)
            || recorded.windows(2).any(|pair| pair[0] == "code" && is_under(pair[1]))
    };

    let (mut first, mut catalogue) = (Vec::new(), Vec::new());
    for path in listed(Path::new("locales/en")) {
        let (text, mut heads) = (read(&path), BTreeSet::new());
        for entry in strings(&text).chunks_exact(2) {
            heads.extend(entry[0].split('.').next());
            if is_first(entry[0]) {
                first.push(format!(r#""{}":"{}""#, entry[0], entry[1]));
            }
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        catalogue.push((name, Vec::from_iter(heads).join(" ")));
    }

    // src/recipe/prompts.rs includes the English prompts itself.
    let translations = listed(Path::new("prompts")).into_iter().filter(|it| !it.ends_with("en"));
    let folders = [PathBuf::from("locales/en")].into_iter().chain(translations);
    let included = |path: PathBuf| {
        let path = path.to_string_lossy().replace('\\', "/");
        format!(r#"({path:?}, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../{path}")))"#)
    };
    let compiled: Vec<_> = folders.flat_map(|folder| listed(&folder)).map(included).collect();

    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo gives a folder"));
    for (name, text) in [
        ("first.json", format!("{{{}}}", first.join(","))),
        ("catalogue.rs", format!("&{catalogue:?}")),
        ("compiled.rs", format!("&[{}]", compiled.join(","))),
    ] {
        fs::write(out.join(name), text).expect("that folder can be written");
    }
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|cause| panic!("{}: {cause}", path.display()))
}

/// In order, and without the hidden files that editors leave.
fn listed(folder: &Path) -> BTreeSet<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let shown = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    shown.map(|entry| entry.path()).collect()
}

/// What stands between each pair of quotes in `json`, still escaped.
fn strings(json: &str) -> Vec<&str> {
    let mut escaped = false;
    let is_quote = |character| {
        let was_escaped = std::mem::replace(&mut escaped, false);
        escaped = character == '\\' && !was_escaped;
        character == '"' && !was_escaped
    };
    json.split(is_quote).skip(1).step_by(2).collect()
}
