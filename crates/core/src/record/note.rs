//! A lesson that outlives its run.

use serde::{Deserialize, Serialize};

use crate::text::Message;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub id: String,
    pub text: String,
    /// The start of the task that taught it, which retrieval matches too.
    pub task: String,
}

/// The notebook as Markdown, in which a lesson's own text can be no markup.
pub fn as_markdown(notes: &[Note]) -> String {
    let mut markdown = format!("# {}\n", Message::new("notebook.title"));
    for note in notes {
        markdown += &format!("\n- {}\n", escaped(&note.text));
        if !note.task.trim().is_empty() {
            markdown += &format!("\n  > {}\n", escaped(&note.task));
        }
    }
    markdown
}

/// On one line, with a backslash before whatever Markdown would act on.
fn escaped(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let opening = line.find(|c: char| !c.is_ascii_digit());
    let mut plain = String::new();
    for (at, c) in line.char_indices() {
        if "\\`*_[]<>&~|$".contains(c) || Some(at) == opening && "#+-=.)".contains(c) {
            plain.push('\\');
        }
        plain.push(c);
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lesson_stays_text_in_markdown() {
        let note = |text: &str, task: &str| Note {
            id: String::new(),
            text: text.into(),
            task: task.into(),
        };
        let notes = [note("1. Use <b>만</b>.\n\n# ![x](y)", "# Task"), note("- 2.5 * 2", "")];
        let expected = "# Notebook\n\n- 1\\. Use \\<b\\>만\\</b\\>. # !\\[x\\](y)\n\n  > \\# Task\n\n- \\- 2.5 \\* 2\n";
        assert_eq!(as_markdown(&notes), expected);
    }
}
