//! Activities on the real engine, with scripted replies.
