//! Keys of a check that would do nothing, or not what their author thinks.

use reflexion_core::recipe::{Check, CheckKind, Scale};
use reflexion_core::text::Message;

pub fn find(check: &Check) -> Result<(), Message> {
    let (runs_code, is_judged) = (check.kind.language().is_some(), check.kind.takes_rubric());
    let counts_edits = check.kind == CheckKind::Levenshtein;
    let idle = [
        ("threshold", check.threshold.is_some() && !(runs_code || is_judged || counts_edits)),
        ("setup", check.setup.is_some() && !runs_code),
        ("entry_point", check.entry_point.is_some() && !runs_code),
        ("timeout", check.timeout.is_some() && !runs_code),
        ("scale", check.scale != Scale::default() && !is_judged),
        ("grounded", check.grounded && check.kind != CheckKind::LlmRubric),
    ];
    if let Some((key, _)) = idle.iter().find(|(_, is_idle)| *is_idle) {
        return Err(Message::new("check.idle-key")
            .with("key", key)
            .with("type", check.type_name()));
    }
    match check.threshold {
        Some(edits) if counts_edits && edits.fract() != 0.0 => {
            Err(Message::new("check.threshold.edits"))
        }
        Some(share) if check.kind.takes_tests() && share > 1.0 => {
            Err(Message::new("check.threshold.share"))
        }
        _ => Ok(()),
    }
}
