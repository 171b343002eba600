//! A guest's name, as the phone and the host both take it.

use reflexion_core::text::Message;

/// In characters.
pub const MAX_NAME: usize = 30;

/// On one line, and without what is invisible or turns the text around it back to front.
pub fn tidy_name(typed: &str) -> Result<String, Message> {
    let is_unseen = |c: char| {
        c.is_control() && !c.is_whitespace()
            || matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{3164}')
    };
    let seen = typed.replace(is_unseen, "");
    let name = seen.split_whitespace().collect::<Vec<_>>().join(" ");
    // Joiners belong inside Persian words and emoji, but are no name by themselves.
    if name.chars().all(|c| matches!(c, ' ' | '\u{200c}' | '\u{200d}')) {
        Err(Message::new("guest.no-name"))
    } else if name.chars().count() > MAX_NAME {
        Err(Message::new("guest.long-name").with("limit", MAX_NAME))
    } else {
        Ok(name)
    }
}
