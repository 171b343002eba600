//! The day of a stored time. Times are stored in UTC and shown in the reader's own zone.

use std::cell::Cell;

type Calendar = fn(&str) -> Option<String>;

thread_local! {
    static CALENDAR: Cell<Calendar> = const { Cell::new(|_| None) };
}

/// Only the browser knows the reader's zone, so each binary that shows a day hands in its calendar.
pub fn follow(calendar: Calendar) {
    CALENDAR.set(calendar);
}

/// As `2026-03-31`.
pub fn day(timestamp: &str) -> String {
    CALENDAR.get()(timestamp).unwrap_or_else(|| timestamp.chars().take(10).collect())
}
