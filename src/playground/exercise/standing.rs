//! How a run stands against an exercise's goal, in a word and a colour.

use leptos::prelude::*;
use reflexion_core::recipe::Named;
use reflexion_workbench::share::Standing;

use crate::t;
use crate::widgets::{Icon, badge, note};

pub fn tone(standing: Standing) -> &'static str {
    match standing {
        Standing::Met => "good",
        Standing::OverBudget | Standing::Undecided => "warn",
        Standing::HiddenFailed | Standing::Failed | Standing::LockBroken => "bad",
    }
}

pub fn standing_name(standing: Standing) -> String {
    t(&format!("standing.{}", standing.name()))
}

pub fn standing_badge(standing: Standing) -> AnyView {
    let icon = match standing {
        Standing::Met => Icon::Tick,
        Standing::OverBudget | Standing::Undecided => Icon::Warning,
        Standing::HiddenFailed => Icon::Hidden,
        Standing::Failed => Icon::Cross,
        Standing::LockBroken => Icon::Lock,
    };
    badge(tone(standing), Some(icon), standing_name(standing))
}

pub fn standing_note(standing: Standing) -> AnyView {
    note(tone(standing), t(&format!("standing-hint.{}", standing.name())))
}
