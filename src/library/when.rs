//! When something was saved or deleted.

/// A stored time in the reader's own zone, to the minute.
pub fn when(timestamp: &str) -> String {
    let date = js_sys::Date::new(&timestamp.into());
    let (year, month, day) = (date.get_full_year(), date.get_month() + 1, date.get_date());
    format!("{year}-{month:02}-{day:02} {:02}:{:02}", date.get_hours(), date.get_minutes())
}
