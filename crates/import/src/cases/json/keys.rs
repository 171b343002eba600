//! The keys that mean something in a file of cases.

/// Keys under which a case lists its checks: ours, and promptfoo's.
pub(crate) const CHECK_KEYS: [&str; 2] = ["checks", "assert"];

/// What promptfoo adds to every test, and the column for its checks.
pub(crate) const DEFAULTS: &str = "defaultTest";

/// Whether it is a usual name for the list of cases.
pub(crate) fn is_usual(key: &str) -> bool {
    matches!(key, "cases" | "tests")
}
