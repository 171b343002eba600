//! Where in the loop an event belongs.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The steps that lead to it, such as `trial/2/reflector/call/1`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Path(String);

impl Path {
    pub fn new(path: &str) -> Self {
        Self(path.to_owned())
    }

    pub fn of_trial(number: u32) -> Self {
        Self(format!("trial/{number}"))
    }

    pub fn join(&self, step: impl fmt::Display) -> Self {
        Self(format!("{}/{step}", self.0))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The step that this one is part of.
    pub fn parent(&self) -> &str {
        self.0.rsplit_once('/').map_or("", |(parent, _)| parent)
    }

    pub fn has_step(&self, name: &str) -> bool {
        self.0.split('/').any(|step| step == name)
    }

    pub fn trial(&self) -> Option<u32> {
        self.0.strip_prefix("trial/")?.split('/').next()?.parse().ok()
    }

    /// Within the loop of a plan's step: that step, and the trial of its loop, both from 1.
    pub fn nested(&self) -> Option<(u32, u32)> {
        let (step, rest) = self.0.split_once("/step/")?.1.split_once("/trial/")?;
        Some((step.parse().ok()?, rest.split('/').next()?.parse().ok()?))
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
