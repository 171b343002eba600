//! Running a recipe. The engine has no socket, clock or storage of its own, so it is tested natively
//! on scripted replies. Each module has one way in, and traits for what it needs from outside.
//!
//! | Module | Way in | Needs |
//! |---|---|---|
//! | [`trials`], the loop | [`trials::run`], and [`trials::check`] for one answer | [`trials::World`] |
//! | [`openai`], the client | [`openai::Client`], which is a [`trials::Model`] | [`openai::Transport`] |
//! | [`compare`], experiments | [`compare::run`] | [`compare::Lab`] |
//! | [`improve`], better prompts | [`improve::outlook`], and then [`improve::run`] | [`trials::World`] and [`improve::Keeper`] |
//! | [`replies`], those that were paid for | [`replies::Replies::find`] | |
//! | [`templates`], Jinja | [`templates::task`], and [`templates::fill`] for one text | |

pub mod compare;
pub mod improve;
pub mod openai;
pub mod replies;
pub mod templates;
pub mod trials;
