//! What Improve adds to a prompt, and where it goes. Nothing that the person wrote is changed.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::recipe::prompts::RULES_HEADING;
use crate::recipe::template::{self, Part, Piece};
use crate::recipe::{ChatTurn, Recipe, Voice};
use crate::record::estimate_tokens;
use crate::text::Locale;

const BULLET: &str = "- ";

/// One prompt, as what it has beyond the recipe's own. The default is that recipe unchanged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Additions {
    /// Plain text, of one line each.
    pub rules: Vec<String>,
    pub examples: Vec<Example>,
}

/// A learning case with its right answer, as a turn of the user's and one of the model's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Example {
    pub case: usize,
    pub question: String,
    pub answer: String,
}

impl Example {
    pub fn bytes(&self) -> usize {
        self.question.len() + self.answer.len()
    }
}

impl Additions {
    pub fn bytes(&self) -> usize {
        let rules = self.rules.iter().map(|rule| rule.len() + BULLET.len() + 1);
        rules.chain(self.examples.iter().map(Example::bytes)).sum()
    }

    /// About what it adds to each call.
    pub fn tokens(&self) -> u64 {
        estimate_tokens(self.bytes())
    }

    /// `recipe` with these in it.
    pub fn added_to(&self, mut recipe: Recipe) -> Recipe {
        let text = self.after(instructions(&recipe), recipe.language);
        match last_system_turn(&recipe) {
            Some(at) => recipe.messages[at].content = text,
            None => recipe.system = text,
        }
        recipe.messages.extend(self.turns());
        recipe
    }

    /// The same for the `document` that `recipe` was read from. All its other keys stay as written.
    pub fn added_to_document(&self, document: &Value, recipe: &Recipe) -> Value {
        let mut document = document.clone();
        if !self.rules.is_empty() {
            let text = self.after(instructions(recipe), recipe.language).into();
            match last_system_turn(recipe) {
                Some(at) => document["messages"][at]["content"] = text,
                None => document["system"] = text,
            }
        }
        if !self.examples.is_empty() {
            let own = document["messages"].as_array().cloned().unwrap_or_default();
            document["messages"] =
                own.into_iter().chain(self.turns().map(|it| json!(it))).collect();
        }
        document
    }

    /// Whether the rules stay text there. One could close a brace that the person has left open.
    pub fn is_inert_in(&self, recipe: &Recipe) -> bool {
        fn code(text: &str) -> Vec<Part<'_>> {
            let is_text = |part: &Part| {
                matches!(part, Part::Plain(Piece::Text(_) | Piece::Escape | Piece::Backslash))
            };
            template::parts(text).into_iter().filter(|part| !is_text(part)).collect()
        }
        let own = instructions(recipe);
        code(own) == code(&self.after(own, recipe.language))
    }

    /// `own` and then the rules, so that every request starts the same. A list at its end goes on.
    fn after(&self, own: &str, language: Locale) -> String {
        if self.rules.is_empty() {
            return own.to_owned();
        }
        let lines: Vec<_> = self.rules.iter().map(|rule| format!("{BULLET}{rule}")).collect();
        let (list, heading) =
            (template::literal(&lines.join("\n")), RULES_HEADING.said_in(language));
        let breaks = own.chars().rev().take_while(|c| *c == '\n').count();
        match listed_rules(own).is_empty() {
            _ if own.is_empty() => format!("{heading}\n{list}"),
            true => format!("{own}{}{heading}\n{list}", "\n".repeat(2 - breaks.min(2))),
            false => format!("{own}{}{list}", "\n".repeat(1 - breaks.min(1))),
        }
    }

    fn turns(&self) -> impl Iterator<Item = ChatTurn> {
        let turn = |role, text: &str| ChatTurn { role, content: template::literal(text) };
        let both = move |it: &Example| {
            [turn(Voice::User, &it.question), turn(Voice::Assistant, &it.answer)]
        };
        self.examples.iter().flat_map(both)
    }
}

/// The rules that `recipe` ends its instructions with, as an earlier Improve leaves them.
pub fn inherited_rules(recipe: &Recipe) -> Vec<String> {
    let as_sent = |rule: &str| template::fill(rule, &|_| None);
    listed_rules(instructions(recipe)).into_iter().map(as_sent).collect()
}

fn listed_rules(text: &str) -> Vec<&str> {
    let lines = || text.trim_end().lines().rev();
    let mut rules: Vec<_> = lines().map_while(|line| line.strip_prefix(BULLET)).collect();
    let is_heading =
        |line: &str| Locale::ALL.iter().any(|it| RULES_HEADING.said_in(*it) == line.trim());
    if !lines().nth(rules.len()).is_some_and(is_heading) {
        rules.clear();
    }
    rules.reverse();
    rules
}

/// The text that the rules follow.
fn instructions(recipe: &Recipe) -> &str {
    last_system_turn(recipe).map_or(&recipe.system, |at| &recipe.messages[at].content)
}

/// Of those that the turns open with.
fn last_system_turn(recipe: &Recipe) -> Option<usize> {
    recipe.messages.iter().take_while(|turn| turn.role == Voice::System).count().checked_sub(1)
}
