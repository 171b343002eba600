//! Which of a model's own tests are about the task, and need nothing that no answer would define.

use std::collections::BTreeSet;

use super::lines;
use reflexion_core::recipe::Language;
use reflexion_core::recipe::lexer::{Lexeme, lex};

const PYTHON: &str = "abs all any ascii bin bool bytearray bytes callable chr complex dict divmod \
    enumerate filter float format frozenset getattr hasattr hash hex id int isinstance issubclass \
    iter len list map max min next object oct ord pow range repr reversed round set slice sorted \
    str sum tuple type zip";
const JAVASCRIPT: &str = "Array BigInt Boolean Date Error Map Number Object Promise RangeError \
    RegExp Set String Symbol TypeError Uint8Array deepEqual deepStrictEqual isFinite isNaN \
    notDeepEqual notDeepStrictEqual notEqual notStrictEqual parseFloat parseInt strictEqual \
    structuredClone";

/// Those of `tests` that call only what `task` names. If it names none, the commonest stands in.
pub fn about_task(mut tests: Vec<String>, task: &str, language: Language) -> Vec<String> {
    let built_in = if language == Language::Python { PYTHON } else { JAVASCRIPT };
    let is_built_in = |name: &str| built_in.split(' ').any(|it| it == name);
    // Korean and Japanese put no space after a name.
    let ascii = task.split(|c: char| !c.is_ascii()).flat_map(lines::words);
    let named: BTreeSet<&str> = lines::words(task).chain(ascii).collect();

    let all: Vec<&str> = tests.iter().flat_map(|test| called(test, language)).collect();
    let own = || all.iter().filter(|name| !is_built_in(name));
    let commonest = own().rev().max_by_key(|name| own().filter(|it| it == name).count());
    let stand_in = commonest.filter(|_| !own().any(|name| named.contains(name)));
    let stand_in = stand_in.map(|name| name.to_string());
    tests.retain(|test| {
        let is_known = |name: &&str| named.contains(name) || stand_in.as_deref() == Some(name);
        let names = called(test, language);
        let is_idle = !names.is_empty() && !names.iter().any(is_known);
        !is_idle && names.iter().all(|name| is_known(name) || is_built_in(name))
    });
    tests
}

/// The functions that `test` calls by a bare name.
fn called(test: &str, language: Language) -> Vec<&str> {
    let is_call = |(range, lexeme): (std::ops::Range<usize>, Lexeme)| {
        let (before, name, after) =
            (&test[..range.start], &test[range.clone()], &test[range.end..]);
        let is_method = before.ends_with('.') && !before.ends_with("...");
        let is_name = lexeme == Lexeme::Word && !lines::is_keyword(name) && !is_method;
        (is_name && after.trim_start().starts_with('(')).then_some(name)
    };
    lex(test, language).filter_map(is_call).collect()
}
