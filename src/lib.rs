//! The page: its views, and their state.
#![cfg(target_arch = "wasm32")]

mod browser;
mod class;
mod clicks;
mod code;
mod compare;
mod connect;
mod dropped;
mod focus;
mod header;
mod improve;
mod keys;
mod language;
mod later;
mod learn;
mod library;
mod notices;
mod offline;
mod paper;
mod playground;
mod present;
mod recipe;
mod room;
mod root;
mod router;
mod share;
mod stage;
mod widgets;
mod words;

pub use root::start;
use words::{t, t_count};
