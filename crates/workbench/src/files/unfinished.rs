//! Telling a recipe that is not finished, which opens with its mistakes, from a file that is none.

use reflexion_core::recipe::{Document, Place, Problem, Recipe, json};
use reflexion_core::text::Message;

/// No other kind of file that people bring has these at its top.
const OWN_KEYS: [&str; 2] = ["prompt", "checks"];
/// Nor one of these beside a `version`.
const OTHER_KEYS: [&str; 4] = ["title", "system", "strategy", "cases"];

fn has_keys_of_recipe(has: impl Fn(&str) -> bool) -> bool {
    OWN_KEYS.into_iter().any(&has) || has("version") && OTHER_KEYS.into_iter().any(&has)
}

/// The mistakes that keep `file` out. Those that can be mended in the page do not.
pub fn objections(file: &Document) -> Vec<Problem> {
    let problems = Recipe::read_leniently(&file.value).1;
    let is_recipe = has_keys_of_recipe(|key| file.value.get(key).is_some());
    let objects = |problem: &Problem| match &*problem.message.code {
        "recipe.too-many-cases" => true,
        "recipe.unknown-key" => !is_recipe && problem.place.parent() == Some(Place::root()),
        _ => problem.place == Place::root(),
    };
    if problems.iter().any(objects) { problems } else { Vec::new() }
}

/// Whether `text`, which could not be read for this `cause`, is a recipe with a slip in its YAML.
pub fn has_slip(text: &str, cause: &Message) -> bool {
    let has =
        |key: &str| text.lines().filter_map(|line| line.split_once(':')).any(|it| it.0 == key);
    cause.code == "yaml.at"
        && !json::write(cause).contains("yaml.too-much")
        && has_keys_of_recipe(has)
}

#[cfg(test)]
mod tests {
    use super::*;
    use reflexion_core::recipe::edits;

    use reflexion_import::yaml;

    #[test]
    fn whatever_the_editor_can_hold_comes_back_and_other_files_do_not() {
        let bomb: String = (1..9)
            .map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9)))
            .collect();
        for (text, opens) in [
            (&*yaml::write(&edits::blank()), true),
            ("version: 1\ntitle: Only a title\n", true),
            ("prompt: hi\nchekcs: []\n", true),
            ("prompt: Say {{x}}\nchecks: [{type: regex}]\nstop: {max_trials: lots}\n", true),
            ("title: Mine\nprompt: {{note}} please\n", true),
            ("version: 1\ntitle: Half\npromt: hello\n", true),
            ("version: 1\ntitle: [Half\nsystem: Be brief\n", true),
            ("version: 1\nservices:\n  web: {image: nginx}\n", false),
            ("title: A post\nlayout: page\n", false),
            ("version: 2\nprompt: hi\n", false),
            ("services:\n  web: {image: nginx}\n", false),
            ("titel: Mine\n", false),
            ("- a\n- b\n", false),
            ("Dear all: see: this\n", false),
            (&format!("prompt: hi\na0: &a0 x\n{bomb}"), false),
        ] {
            let verdict = match yaml::read(text) {
                Ok(file) => objections(&file).is_empty(),
                Err(cause) => has_slip(text, &cause),
            };
            assert_eq!(verdict, opens, "{text}");
        }
    }
}
