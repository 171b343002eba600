//! A link as a QR code. Only a worker may make one.

use qrcodegen::{QrCode, QrCodeEcc};
use serde::{Deserialize, Serialize};

/// It fills version 27, whose modules are five pixels wide on a projector of 720 lines.
pub const MAX_BYTES: usize = 1_465;
/// The blank border that scanners need, in modules.
const QUIET: i32 = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Qr {
    /// The width in modules, with the border.
    pub size: i32,
    /// The dark modules, as an SVG path.
    pub path: String,
}

impl Qr {
    /// `None` if the code would be too dense to scan from a seat.
    pub fn of(link: &str) -> Option<Self> {
        let fitting = Some(link).filter(|link| link.len() <= MAX_BYTES)?;
        let code = QrCode::encode_text(fitting, QrCodeEcc::Low).ok()?;
        let modules = (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y)));
        let dark = modules.filter(|&(x, y)| code.get_module(x, y));
        let path = dark.map(|(x, y)| format!("M{} {}h1v1h-1z", x + QUIET, y + QUIET)).collect();
        Some(Self { size: code.size() + 2 * QUIET, path })
    }
}
