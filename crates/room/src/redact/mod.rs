//! What an attendee may see of a run.
