//! Where a column goes in a task that reads none, such as a request from a log.

use serde_json::Value;

use crate::recipe::{Recipe, template};

/// A shorter cell may stand in the prompt by chance.
const TELLING_CHARACTERS: usize = 8;

/// The prompt of `recipe` with `column`, the prompt that a file proposes, in it. That takes the place
/// of a cell of `cases` that the prompt quotes, or else of a single line that follows instructions.
pub fn prompt_with(recipe: &Recipe, column: &str, cases: &[Value]) -> String {
    let (prompt, name) = (recipe.prompt.trim_end(), template::sole_variable(column));
    let cells = cases.iter().filter_map(|case| Some(case["vars"][name?].as_str()?.trim()));
    let quoted = cells.filter(|it| it.chars().count() >= TELLING_CHARACTERS && prompt.contains(it));
    let is_instructed = !recipe.system.is_empty() || !recipe.messages.is_empty();
    match quoted.max_by_key(|cell| cell.len()) {
        Some(cell) => prompt.replace(cell, column),
        None if prompt.is_empty() || is_instructed && !prompt.contains('\n') => column.to_owned(),
        None => format!("{prompt}\n\n{column}"),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_column_takes_the_place_of_the_input_and_never_of_the_only_instructions() {
        let cases = ["it", "Mail is down", "Mail is down again"];
        let cases = cases.map(|cell| json!({ "vars": { "ticket": cell } }));
        for (system, prompt, expected) in [
            ("Route it.", "Ticket: Mail is down again\nTeam:", "Ticket: {{ticket}}\nTeam:"),
            ("", "Route this: Mail is down", "Route this: {{ticket}}"),
            ("Route it.", "I was charged twice", "{{ticket}}"),
            ("", "Route it.\n", "Route it.\n\n{{ticket}}"),
            ("Be helpful.", "Route it.\nNo invoice", "Route it.\nNo invoice\n\n{{ticket}}"),
            ("", "", "{{ticket}}"),
        ] {
            let recipe = Recipe::read_unchecked(&json!({ "system": system, "prompt": prompt }));
            assert_eq!(prompt_with(&recipe, "{{ticket}}", &cases), expected);
        }
    }
}
