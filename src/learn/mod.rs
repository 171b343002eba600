//! The course: its chapters, and how each one's task is checked.
