//! Scenarios on scripted replies and a virtual clock.

mod citations;
mod every_actor;
mod forks;
mod judges;
mod languages;
mod notebook;
mod outages;
mod person;
mod planner;
mod prompts;
mod react;
mod records;
mod requests;
mod researcher;
mod resuming;
mod retries;
mod self_tests;
mod sources;
mod stopping;
mod tree;

use serde_json::{Value, json};

use super::scripted::*;
use super::*;
use reflexion_core::recipe::{Check, CheckKind};
use reflexion_core::record::*;
use reflexion_core::text::Message;
use std::cell::RefCell;
