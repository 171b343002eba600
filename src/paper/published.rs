//! Where the authors' logs are, and fetching two of them.

use gloo_net::http::Request;
use js_sys::{Array, Uint8Array};
use reflexion_browser::{Abort, within};
use reflexion_core::paper::Log;
use reflexion_core::text::Message;
use web_sys::{Blob, ReferrerPolicy, RequestCredentials, RequestRedirect};

use crate::browser::workers::importer;

pub const HOST: &str = "raw.githubusercontent.com";
pub const REPOSITORY: &str = "noahshinn/reflexion";
const COMMIT: &str = "218cf0ef1df84b05ce379dd4a8e47f17766733a0";
/// The two files together, which that commit fixes.
pub const MEGABYTES: u32 = 3;
const DEADLINE_SECONDS: u32 = 120;

/// The page that lists all their logs.
pub fn folder() -> String {
    format!("https://github.com/{REPOSITORY}/tree/{COMMIT}/hotpotqa_runs/root")
}

/// ReAct with Reflexion, and its baseline.
pub async fn fetch() -> Result<[Log; 2], Message> {
    let files = futures::future::try_join(download("reflexion"), download("base"));
    let (reflexion, base) =
        within(DEADLINE_SECONDS * 1000, files).await.ok_or_else(unreachable)??;
    Ok([importer::log(&reflexion).await?, importer::log(&base).await?])
}

async fn download(strategy: &str) -> Result<Blob, Message> {
    let path = format!("hotpotqa_runs/root/ReAct/{strategy}/100_questions_5_trials.txt");
    let abort = Abort::new().ok_or_else(unreachable)?;
    let request = Request::get(&format!("https://{HOST}/{REPOSITORY}/{COMMIT}/{path}"))
        .abort_signal(Some(&abort.signal()))
        .credentials(RequestCredentials::Omit)
        .referrer_policy(ReferrerPolicy::NoReferrer)
        .redirect(RequestRedirect::Error);
    let response = request.send().await.map_err(|_| unreachable())?;
    if !response.ok() {
        let refused = Message::new("paper.refused").with("host", HOST);
        return Err(refused.with("status", response.status()));
    }
    let bytes = response.binary().await.map_err(|_| unreachable())?;
    Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(&bytes[..])))
        .map_err(|_| unreachable())
}

fn unreachable() -> Message {
    Message::new("paper.unreachable").with("host", HOST)
}
