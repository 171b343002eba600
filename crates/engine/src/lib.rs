//! Running a recipe: the loop, the client that it calls a model with, and experiments of many runs.
//! It has no socket, clock or storage of its own, so it is tested natively on scripted replies.

pub mod compare;
pub mod openai;
pub mod trials;
