//! Whether the page is an embed in another site.

use reflexion_core::link::address;

thread_local! {
    static EMBEDDED: bool = asks_to_embed();
}

/// Whether the page was loaded as an embed, which neither reads nor writes what the browser stores.
pub fn is_embedded() -> bool {
    EMBEDDED.with(|embedded| *embedded)
}

/// Whether the address is now that of an embed. A worker has no such address.
pub fn asks_to_embed() -> bool {
    let hash = web_sys::window().and_then(|window| window.location().hash().ok());
    hash.is_some_and(|hash| hash.starts_with(address::EMBED.trim_end_matches('/')))
}
