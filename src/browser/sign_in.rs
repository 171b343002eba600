//! Sign in with OpenRouter: OAuth with PKCE, which needs no secret and no backend. The page leaves
//! for OpenRouter, comes back with a code, and trades that for an ordinary key.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use gloo_net::http::Request;
use js_sys::{Uint8Array, encode_uri_component};
use reflexion_browser::within;
use reflexion_core::connection::Preset;
use reflexion_core::recipe::json;
use reflexion_core::text::Message;
use serde_json::json;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::{ReferrerPolicy, RequestCredentials, RequestRedirect, UrlSearchParams};

use super::page::window;
use super::storage::connections;
use super::storage::settings::Scope;

const AUTHORISE: &str = "https://openrouter.ai/auth";
const EXCHANGE_MS: u32 = 30_000;

/// What the tab keeps while it is away: the secret, the route, and whether to remember the key.
const VERIFIER: &str = "sign-in.verifier";
const ROUTE: &str = "sign-in.route";
const REMEMBER: &str = "sign-in.remember";

/// Leaves the page.
pub async fn start(remember: bool) -> Result<(), Message> {
    let window = window();
    if window.top().ok().flatten().as_ref() != Some(&window) {
        return Err(Message::new("sign-in.framed"));
    }
    let (verifier, challenge) = secret().await.ok_or_else(|| Message::new("sign-in.insecure"))?;
    let location = window.location();
    Scope::Tab.set(VERIFIER, Some(&verifier));
    Scope::Tab.set(ROUTE, location.hash().ok().as_deref());
    Scope::Tab.set(REMEMBER, remember.then_some(""));
    // A value that the browser refuses lasts only as long as the page.
    if window.session_storage().ok().flatten().is_none_or(|kept| kept.length() == Ok(0)) {
        return Err(Message::new("sign-in.no-storage"));
    }
    // The fragment may hold a whole recipe, which is none of OpenRouter's business.
    let here = location.origin().unwrap_or_default() + &location.pathname().unwrap_or_default();
    let callback = String::from(encode_uri_component(&here));
    _ = location.assign(&format!(
        "{AUTHORISE}?callback_url={callback}&code_challenge={challenge}&code_challenge_method=S256"
    ));
    Ok(())
}

/// A verifier and its challenge. A page on plain http cannot hash.
async fn secret() -> Option<(String, String)> {
    let crypto = window().crypto().ok().filter(|_| window().is_secure_context())?;
    let mut random = [0; 32];
    crypto.get_random_values_with_u8_array(&mut random).ok()?;
    let verifier = BASE64_URL_SAFE_NO_PAD.encode(random);
    let digest = crypto.subtle().digest_with_str_and_u8_array("SHA-256", verifier.as_bytes());
    let digest = JsFuture::from(digest.ok()?).await.ok()?;
    Some((verifier, BASE64_URL_SAFE_NO_PAD.encode(Uint8Array::new(&digest).to_vec())))
}

/// Whether this tab left to sign in. A code that it did not ask for is ignored.
pub fn is_pending() -> bool {
    Scope::Tab.get(VERIFIER).is_some()
}

/// The tab, back from OpenRouter.
pub struct Return {
    code: Option<String>,
    verifier: String,
    remember: bool,
}

impl Return {
    /// Puts the address back as it was. `None` if the person came back by themselves.
    pub fn take() -> Option<Self> {
        let [verifier, route, remember] = [VERIFIER, ROUTE, REMEMBER].map(|name| {
            let value = Scope::Tab.get(name);
            Scope::Tab.set(name, None);
            value
        });
        let location = window().location();
        let query = UrlSearchParams::new_with_str(&location.search().ok()?).ok()?;
        let (verifier, code) = (verifier?, query.get("code"));
        if code.is_none() && !query.has("error") {
            return None;
        }
        let path = location.pathname().ok();
        _ = window().history().ok()?.replace_state_with_url(&JsValue::NULL, "", path.as_deref());
        if let Some(route) = route.filter(|route| route.starts_with('#')) {
            _ = location.replace(&route);
        }
        Some(Self { code, verifier, remember: remember.is_some() })
    }

    /// Gets the key, and keeps it under OpenRouter's base URL.
    pub async fn finish(self) -> Result<(), Message> {
        let key = within(EXCHANGE_MS, self.exchange()).await;
        let key = key.ok_or_else(|| Message::new("sign-in.unreachable"))??;
        connections::save_key(Preset::OpenRouter.base_url(), &key, self.remember);
        Ok(())
    }

    async fn exchange(&self) -> Result<String, Message> {
        let code = self.code.as_ref().ok_or_else(|| Message::new("sign-in.declined"))?;
        let unreachable = |_| Message::new("sign-in.unreachable");
        let body = json!({
            "code": code,
            "code_verifier": self.verifier,
            "code_challenge_method": "S256",
        });
        let request = Request::post(&format!("{}/auth/keys", Preset::OpenRouter.base_url()))
            .header("Content-Type", "application/json")
            .credentials(RequestCredentials::Omit)
            .referrer_policy(ReferrerPolicy::NoReferrer)
            .redirect(RequestRedirect::Error)
            .body(body.to_string());
        let response = request.map_err(unreachable)?.send().await.map_err(unreachable)?;
        let reply = json::parse(&response.text().await.map_err(unreachable)?).unwrap_or_default();
        let key = reply["key"].as_str().filter(|key| response.ok() && !key.is_empty());
        key.map(str::to_owned)
            .ok_or_else(|| Message::new("sign-in.refused").with("status", response.status()))
    }
}
