//! What is worth saying when a value fits no branch of an `anyOf` or `oneOf`.

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;

use super::wording;
use reflexion_core::text::Arg;

type Branch = Vec<ValidationError<'static>>;

/// How far to look into choices within choices.
const MAX_NESTING: usize = 4;

pub enum Advice<'a> {
    /// The value at this pointer has to be one of these, as with a nullable type.
    Options(&'a str, Vec<Arg>),
    /// The branches that the value could have been aiming at, nearest first.
    Branches(Vec<&'a Branch>),
}

pub fn branches<'a>(error: &'a ValidationError) -> Option<&'a [Branch]> {
    match error.kind() {
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } => Some(context),
        _ => None,
    }
}

pub fn advise<'a>(pointer: &'a str, branches: &'a [Branch]) -> Advice<'a> {
    let mut likely: Vec<&Branch> = branches.iter().collect();
    if let Some(options) = narrow(&mut likely, pointer) {
        return Advice::Options(pointer, options);
    }
    if let Some(tag) = tag(&likely, pointer)
        && let Some(options) = narrow(&mut likely, tag)
    {
        return Advice::Options(tag, options);
    }
    likely.sort_by_key(|branch| branch.len());
    Advice::Branches(likely)
}

/// Drops the branches that want something else at `pointer`. If all do, returns what they want.
fn narrow(likely: &mut Vec<&Branch>, pointer: &str) -> Option<Vec<Arg>> {
    let mut options = Vec::new();
    likely.retain(|branch| wanted(branch, pointer, 0).map(|it| options.extend(it)).is_none());
    likely.is_empty().then_some(options)
}

/// The key that tells branches apart, such as `kind`: one whose value all, or all but one, refuse.
fn tag<'a>(likely: &[&'a Branch], pointer: &str) -> Option<&'a str> {
    let is_key = |path: &str| path.rsplit_once('/').is_some_and(|(parent, _)| parent == pointer);
    let refusals = |path: &&str| likely.iter().filter(|it| wanted(it, path, 0).is_some()).count();
    (likely.iter().take(2).flat_map(|branch| branch.iter()))
        .filter(|error| likely.len() > 1 && names_values(error))
        .map(|error| error.instance_path().as_str())
        .filter(|path| is_key(path))
        .take(MAX_NESTING)
        .find(|path| refusals(path) + 1 >= likely.len())
}

fn names_values(error: &ValidationError) -> bool {
    matches!(error.kind(), Kind::Constant { .. } | Kind::Enum { .. })
}

fn wanted(branch: &Branch, pointer: &str, nesting: usize) -> Option<Vec<Arg>> {
    let here = || branch.iter().filter(|error| error.instance_path().as_str() == pointer);
    // Values say more than their type, so they go first.
    here().filter(|error| names_values(error)).chain(here()).find_map(|error| {
        let Some(inner) = branches(error).filter(|_| nesting < MAX_NESTING) else {
            return wording::options(error.kind());
        };
        let each = inner.iter().map(|branch| wanted(branch, pointer, nesting + 1));
        Some(each.collect::<Option<Vec<_>>>()?.concat())
    })
}
