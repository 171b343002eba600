//! Writing the parts of a program that come from the recipe.

use std::collections::BTreeSet;

use reflexion_core::recipe::Recipe;

use super::library::Library;
use crate::checks::Formula;
use crate::quoting::{Language, Stretch, is_word, quoted};
use crate::wording::Bit;

pub struct Pen<'a> {
    pub recipe: &'a Recipe,
    pub language: Language,
    pub library: Library,
    /// What the definition in hand names.
    needs: BTreeSet<String>,
}

impl<'a> Pen<'a> {
    pub fn new(recipe: &'a Recipe, language: Language, library: Library) -> Self {
        Self { recipe, language, library, needs: BTreeSet::new() }
    }

    /// A definition of the library, which is then kept.
    pub fn name(&mut self, name: &str) -> String {
        let name = self.language.spelled(name);
        self.needs.insert(name.clone());
        name
    }

    /// Ends the definition in hand, as the value of a constant.
    pub fn set(&mut self, name: &str, code: &str) {
        self.library.set(name, code, std::mem::take(&mut self.needs));
    }

    /// The same, as the statements of a function.
    pub fn define(&mut self, name: &str, statements: &[String]) {
        let (step, end) = (self.language.step(), self.language.pick("", ";"));
        let lines = Vec::from_iter(statements.iter().map(|it| format!("{step}{it}{end}")));
        self.set(name, &lines.join("\n"));
    }

    /// A variable's name holds no quote, backslash or brace.
    pub fn variable(&mut self, name: &str) -> String {
        match self.recipe.cases.iter().all(|case| case.vars.contains_key(name)) {
            true if self.language == Language::TypeScript && is_word(name) => {
                format!("variables.{name}")
            }
            true => format!("variables['{name}']"),
            false => format!("{}(variables, '{name}')", self.name("value_at")),
        }
    }

    /// `optional` parts may be absent.
    pub fn text(&mut self, bits: &[Bit], optional: bool) -> String {
        let mut stretch = |bit: &Bit| match (bit, self.language) {
            (Bit::Text(text), _) => Stretch::Text(text.clone()),
            (Bit::Variable(name), _) => {
                Stretch::Code(format!("{}({})", self.name("as_text"), self.variable(name)))
            }
            (Bit::Part(name), Language::Python) if optional => {
                Stretch::Code(format!("parts.get('{name}', '')"))
            }
            (Bit::Part(name), Language::Python) => Stretch::Code(format!("parts['{name}']")),
            (Bit::Part(name), _) if optional => Stretch::Code(format!("parts.{name} ?? ''")),
            (Bit::Part(name), _) => Stretch::Code(format!("parts.{name}")),
        };
        let stretches = Vec::from_iter(bits.iter().map(&mut stretch));
        match (&stretches[..], bits) {
            ([Stretch::Code(code)], [Bit::Variable(_)]) => code.clone(),
            _ => self.language.string(&stretches),
        }
    }

    pub fn formula(&mut self, formula: &Formula, depth: usize) -> String {
        let language = self.language;
        match formula {
            Formula::Fixed(value) => language.value(value, Some(depth)),
            Formula::Text(bits) => self.text(bits, false),
            Formula::Whole(name) => self.variable(name),
            Formula::Items(name) => format!("{}({})", self.name("as_items"), self.variable(name)),
            Formula::Count(name) => {
                format!("{}({})", language.pick("int", "Number"), self.variable(name))
            }
            Formula::List(items) => language
                .list(items.iter().map(|it| self.formula(it, depth + 1)).collect(), Some(depth)),
            Formula::Map(entries) => {
                let entries =
                    entries.iter().map(|(key, it)| (key.as_str(), self.formula(it, depth + 1)));
                language.map(entries.collect(), Some(depth))
            }
        }
    }

    /// The value of an environment variable that must be set.
    pub fn setting(&mut self, name: &str) -> String {
        format!("{}({})", self.name("from_environment"), quoted(name))
    }
}
