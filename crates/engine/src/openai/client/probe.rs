//! Finding out more after a failure, with requests that cost no tokens.

use serde_json::Value;

use super::Client;
use crate::openai::complaint::{Complaint, is_error};
use crate::openai::diagnosis::{Adviser, Fault};
use crate::openai::{Transport, filled, items};
use reflexion_core::Clock;
use reflexion_core::connection::{Diagnosis, DiagnosisKind, Preset, Url};
use reflexion_core::text::{self, Message};

/// A probe only adds to an error that is already certain, so it may not hold that up for long.
const PROBE_SECONDS: u32 = 5;

impl<T: Transport, C: Clock> Client<T, C> {
    /// The chat models at `base_url`, sorted.
    pub(super) async fn list(&self, base_url: &str, seconds: u32) -> Result<Vec<String>, Fault> {
        let body = self.exchange(seconds).text(&self.connection.listing(base_url)).await?;
        let json: Value =
            serde_json::from_str(body.trim_start_matches('\u{feff}')).unwrap_or_default();
        if is_error(&json) {
            return Err(Fault::Said(Complaint::of_json(200, &json).into()));
        }
        // Ollama's `data` is null until a model is installed.
        let Some(list) = json.get("data").or(json.is_array().then_some(&json)) else {
            return Err(Fault::NotTheApi(Complaint::of_text(200, &body).into()));
        };
        let chats = |model: &&Value| {
            model["capabilities"]["completion_chat"] != false
                && model["capabilities"]["chat_completion"] != false
                && !model["type"].as_str().is_some_and(|kind| kind.starts_with("embed"))
        };
        let ids = items(list).iter().filter(chats).filter_map(|model| filled(&model["id"]));
        let mut ids: Vec<_> = ids.map(|id| self.connection.key.hide_secret(id)).collect();
        ids.sort_unstable();
        ids.dedup();
        Ok(ids)
    }

    /// Why a chat request for `model` failed.
    pub(super) async fn diagnose(&self, fault: Fault, model: &str) -> Diagnosis {
        let adviser = self.adviser(model);
        let first = adviser.fault(&fault);
        // There is no network to probe.
        if self.connection.preset() == Preset::InPage {
            return first;
        }
        let opaque = matches!(fault, Fault::Opaque);
        if !opaque && !matches!(first.kind, DiagnosisKind::WrongPath | DiagnosisKind::UnknownModel)
        {
            return first;
        }
        let models = match self.list(&self.connection.base_url, PROBE_SECONDS).await {
            Ok(models) => models,
            // An error on chat may lack the CORS header that the same error here has.
            Err(second) if opaque => return self.diagnose_listing(second).await,
            Err(_) => return self.with_better_path(first, &adviser).await,
        };

        // Azure lists its catalogue, not deployments; Gemini and Ollama list longer forms of a name.
        let preset = self.connection.preset();
        let is_ours = |id: &String| {
            [Some(id.as_str()), id.strip_prefix("models/"), id.strip_suffix(":latest")]
                .contains(&Some(model))
        };
        let unlisted = preset != Preset::Azure && !models.iter().any(is_ours);
        let nearest = text::nearest(model, models.iter().map(String::as_str)).filter(|_| unlisted);
        let mut diagnosis = match (&fault, nearest) {
            (Fault::Said(_), _) if first.kind == DiagnosisKind::UnknownModel => first,
            (Fault::Said(complaint), Some(_)) if complaint.status == 404 => {
                adviser.quoting(DiagnosisKind::UnknownModel, complaint)
            }
            // Elsewhere the failure may be a broken connection to a server that takes any name.
            (Fault::Opaque, Some(_)) if preset.needs_key() => {
                adviser.kind(DiagnosisKind::UnknownModel)
            }
            (Fault::Opaque, _) => {
                let fix = Message::new("client.fix.hidden");
                Diagnosis::new(DiagnosisKind::Cors, Message::new("client.hidden"), fix)
            }
            _ => return self.with_better_path(first, &adviser).await,
        };
        if let Some(nearest) = nearest {
            let offer = Message::new("client.fix.nearest").with("nearest", adviser.name(nearest));
            diagnosis.fix = diagnosis.fix.map(|fix| offer.with_message("fix", fix));
        }
        diagnosis
    }

    /// Why the list of models could not be had.
    pub(super) async fn diagnose_listing(&self, fault: Fault) -> Diagnosis {
        let adviser = self.adviser(&self.connection.model);
        if self.connection.preset() == Preset::InPage {
            return adviser.fault(&fault);
        }
        if !matches!(fault, Fault::Opaque) {
            return self.with_better_path(adviser.fault(&fault), &adviser).await;
        }
        let base_url = &self.connection.base_url;
        let url = Url::split(base_url);
        if self.exchange(PROBE_SECONDS).answers(&format!("{base_url}/models")).await {
            // Many servers send CORS headers only on the paths that they know.
            let moved = adviser.kind(DiagnosisKind::WrongPath);
            let moved = self.with_better_path(moved, &adviser).await;
            let found = moved.suggested_url.is_some();
            return if found { moved } else { adviser.kind(DiagnosisKind::Cors) };
        }
        let mixed = adviser.origin.starts_with("https:") && url.scheme == "http";
        adviser.kind(if url.is_local() && self.transport.local_network_denied().await {
            DiagnosisKind::LocalNetwork
        } else if mixed && !url.is_loopback() {
            DiagnosisKind::MixedContent
        } else {
            DiagnosisKind::Unreachable
        })
    }

    async fn with_better_path(&self, mut diagnosis: Diagnosis, adviser: &Adviser<'_>) -> Diagnosis {
        if diagnosis.kind == DiagnosisKind::WrongPath
            && let Some(url) = self.better_path().await
        {
            diagnosis.fix =
                Some(Message::new("client.fix.use-url").with("url", adviser.name(&url)));
            diagnosis.suggested_url = Some(self.connection.key.hide_secret(&url));
        }
        diagnosis
    }

    /// Another base URL on the same host: a provider's documented one, or one that lists models.
    async fn better_path(&self) -> Option<String> {
        let (base_url, preset) = (&self.connection.base_url, self.connection.preset());
        let url = Url::split(base_url);
        let at = |path: &str| format!("{}://{}{path}", url.scheme, url.authority);
        if preset.needs_key() {
            return Some(at(Url::split(preset.base_url()).path)).filter(|usual| usual != base_url);
        }
        let mut guesses = vec![format!("{base_url}/v1"), at("/v1")];
        guesses.dedup();
        guesses.retain(|guess| guess != base_url && !guess.ends_with("/v1/v1"));
        for guess in guesses {
            match self.list(&guess, PROBE_SECONDS).await {
                // A guess outside our base URL goes without the key, so being asked for one is a find.
                Err(Fault::Said(complaint)) if complaint.status == 401 => return Some(guess),
                Ok(_) => return Some(guess),
                Err(_) => {}
            }
        }
        None
    }
}
