//! Reading a server's error, whatever its shape, and deciding what kind it is.

use serde_json::Value;

use super::{filled, items, mentions, waits};
use reflexion_core::connection::DiagnosisKind;

/// A server's error as it came. It may hold the key, so it is not `Debug`.
pub(super) struct Complaint {
    /// The HTTP status; under 200, the one that the error gives itself, if any.
    pub status: u16,
    pub message: String,
    pub param: String,
    /// How long the server asks us to wait.
    pub wait_ms: Option<f64>,
    /// Whether the model had begun to reply, so that asking again would pay twice.
    pub mid_reply: bool,
    pub codes: Vec<String>,
    /// When a rate limit is reset, in milliseconds since 1970.
    reset: Option<f64>,
    /// Google's names for the quotas that were exceeded.
    quotas: Vec<String>,
    /// What the model wrote, where that is what the server objects to.
    pub generation: String,
}

/// Whether a body or event that came under 200 is an error all the same.
pub(super) fn is_error(value: &Value) -> bool {
    let value = value.get(0).unwrap_or(value);
    let set = |error: &Value| {
        filled(error).is_some() || error.as_object().is_some_and(|fields| !fields.is_empty())
    };
    set(&value["error"]) || value["object"] == "error" || value["type"] == "error"
}

impl Complaint {
    pub(crate) fn of_text(status: u16, body: &str) -> Self {
        let body = body.trim_start_matches('\u{feff}').trim();
        // Some servers keep to the event format even for an error status.
        let event = body.strip_prefix("data:").and_then(|rest| rest.lines().next());
        match serde_json::from_str(event.unwrap_or(body)) {
            Ok(value) => Self::of_json(status, &value),
            Err(_) if body.starts_with('<') => Self::of_json(status, &page_text(body).into()),
            Err(_) => Self::of_json(status, &body.into()),
        }
    }

    pub(crate) fn of_json(status: u16, body: &Value) -> Self {
        let body = body.get(0).unwrap_or(body);
        let error = if body["error"].is_object() { &body["error"] } else { body };
        let mut message = wording(body);
        // OpenRouter's own message is generic; the provider's is inside, often as JSON text.
        let raw = match &error["metadata"]["raw"] {
            Value::String(raw) => serde_json::from_str(raw).unwrap_or_else(|_| raw.as_str().into()),
            raw => raw.clone(),
        };
        if !raw.is_null() {
            message = format!("{message}: {}", wording(&raw));
        }

        let details = items(&error["details"]);
        let codes = [error, &raw["error"]].map(|e| [&e["code"], &e["type"], &e["status"]]);
        let codes = codes.into_iter().flatten().chain(details.iter().map(|item| &item["reason"]));
        let delay = details.iter().find_map(|item| waits::duration(item["retryDelay"].as_str()?));
        let own_status = error["code"].as_u64().filter(|code| (400..600).contains(code));
        let headers = error["metadata"]["headers"].as_object().into_iter().flatten();
        let mut resets = headers.filter(|(name, _)| name.eq_ignore_ascii_case("x-ratelimit-reset"));
        let violations = details.iter().flat_map(|item| items(&item["violations"]));
        Self {
            reset: resets.find_map(|(_, at)| at.as_f64().or_else(|| at.as_str()?.parse().ok())),
            quotas: violations.filter_map(|it| filled(&it["quotaId"])).map(Into::into).collect(),
            generation: filled(&error["failed_generation"]).unwrap_or_default().to_owned(),
            status: own_status.filter(|_| status < 300).map_or(status, |code| code as u16),
            param: filled(&error["param"]).unwrap_or_default().to_owned(),
            wait_ms: delay.or_else(|| waits::stated_in(&message)),
            mid_reply: false,
            codes: codes.filter_map(filled).map(str::to_ascii_lowercase).collect(),
            message,
        }
    }

    /// Takes the wait from the moment of the reset, if it is stated in no other way.
    pub fn date(&mut self, now: f64) {
        let reset = self.reset.filter(|moment| moment.is_finite());
        let until = |moment| waits::until(moment, now, self.message.contains("per-min"));
        self.wait_ms = self.wait_ms.or_else(|| reset.and_then(until));
    }

    pub fn words(&self) -> String {
        self.message.to_ascii_lowercase()
    }

    /// Statuses and codes decide. Words count only where a server gives nothing else, and "quota"
    /// never does: some say it of limits that pass in a minute.
    pub fn kind(&self) -> DiagnosisKind {
        // A path that the server repeats says nothing about the model.
        let words = self.words().replace("/models", "");
        let says = |phrases: &[&str]| mentions(&words, phrases);
        let coded = |codes: &[&str]| self.codes.iter().any(|code| codes.contains(&code.as_str()));
        let missing = says(&["not found", "not exist", "no such", "unknown", "unexpected"]);
        let bad_key = says(&["api key", "api_key", "api-key", "authorization"])
            && says(&["valid", "incorrect", "missing", "expired", "wrong"]);
        let bad_model =
            says(&["invalid model", "unknown model", "valid model", "no models loaded"])
                || (says(&["model"]) && says(&["not found", "not exist", "no such"]));

        match self.status {
            402 => DiagnosisKind::NoCredit,
            _ if coded(&["insufficient_quota", "billing_not_active"]) => DiagnosisKind::NoCredit,
            400 if says(&["credit balance"]) => DiagnosisKind::NoCredit,
            401 => DiagnosisKind::WrongKey,
            _ if self.wants_workspace() => DiagnosisKind::WrongKey,
            _ if self.is_about_generation() => DiagnosisKind::BadReply,
            _ if coded(&["invalid_api_key", "api_key_invalid", "authentication_error"]) => {
                DiagnosisKind::WrongKey
            }
            _ if coded(&["model_not_found", "model_decommissioned", "deploymentnotfound"]) => {
                DiagnosisKind::UnknownModel
            }
            413 => DiagnosisKind::TooLarge,
            429 if says(&["request too large"]) => DiagnosisKind::TooLarge,
            429 => DiagnosisKind::RateLimit,
            _ if coded(&["context_length_exceeded", "exceed_context_size_error"])
                || says(&[
                    "context length",
                    "context size",
                    "context window",
                    "prompt is too long",
                ]) =>
            {
                DiagnosisKind::TooLarge
            }
            300..400 | 405 | 501 => DiagnosisKind::WrongPath,
            408 | 409 | 500.. => DiagnosisKind::ServerError,
            _ if self.mid_reply => DiagnosisKind::ServerError,
            _ if bad_key => DiagnosisKind::WrongKey,
            403 => DiagnosisKind::Forbidden,
            _ if bad_model => DiagnosisKind::UnknownModel,
            404 if says(&["model", "no endpoints found"]) => DiagnosisKind::UnknownModel,
            404 => DiagnosisKind::WrongPath,
            ..300 if missing && says(&["route", "endpoint", "path", "url"]) => {
                DiagnosisKind::WrongPath
            }
            ..300 => DiagnosisKind::ServerError,
            _ => DiagnosisKind::Refused,
        }
    }

    /// OpenRouter's allowance for free models, or a daily quota of Google's, whatever delay it
    /// states. Other "per day" limits roll on, and can pass in seconds.
    pub(crate) fn lasts_today(&self) -> bool {
        let is_daily = |name: &String| name.contains("PerDay");
        self.status == 429
            && (mentions(&self.message, &["free-models-per-day", "PerDay", "_per_day"])
                || self.quotas.iter().any(is_daily))
    }

    /// Google's way of saying that the plan does not include the model.
    pub(crate) fn has_no_quota(&self) -> bool {
        let mut limits = self.message.split("limit: 0").skip(1);
        let goes_on = |rest: &str| rest.trim_start_matches('.').starts_with(char::is_numeric);
        self.status == 429 && limits.any(|rest| !goes_on(rest))
    }

    pub(crate) fn wants_workspace(&self) -> bool {
        self.status < 500 && self.message.contains("anthropic-workspace-id")
    }

    /// Groq refuses a reply that is not the call or the JSON that was asked for.
    pub(crate) fn is_about_generation(&self) -> bool {
        let codes = ["tool_use_failed", "json_validate_failed", "output_parse_failed"];
        self.codes.iter().any(|code| codes.contains(&code.as_str()))
    }

    /// OpenAI and Groq may refuse a reply that reached the cap, instead of ending it there.
    pub(crate) fn reached_cap(&self) -> bool {
        self.message.contains("model output limit was reached")
            || self.generation.starts_with("max completion tokens reached")
    }

    /// Whether the same request may well work in a moment.
    pub fn passes(&self) -> bool {
        let is_outage =
            matches!(self.kind(), DiagnosisKind::RateLimit | DiagnosisKind::ServerError)
                && self.status >= 400
                && !self.mid_reply;
        self.is_about_generation() || (is_outage && !self.lasts_today() && !self.has_no_quota())
    }
}

/// The words in an error of any nesting. Validation errors also echo the request; that is left out.
fn wording(value: &Value) -> String {
    let join = |parts: Vec<&Value>, separator| {
        let parts: Vec<_> = parts.into_iter().map(wording).filter(|p| !p.is_empty()).collect();
        parts.join(separator)
    };
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(parts) => join(parts.iter().collect(), "; "),
        Value::Object(_) => {
            let place = join(items(&value["loc"]).iter().collect(), ".").into();
            let fields = ["error", "message", "msg", "detail"].map(|name| &value[name]);
            let said = join([&place].into_iter().chain(fields).collect(), ": ");
            if said.is_empty() { value.to_string() } else { said }
        }
        _ => value.to_string(),
    }
}

/// A gateway's page says what matters in its title; without one, in its text.
fn page_text(html: &str) -> String {
    let title = html.split_once("<title>").and_then(|(_, rest)| rest.split_once("</title>"));
    match title {
        Some((title, _)) => title.to_owned(),
        None => {
            let texts = html.split('<').filter_map(|tag| Some(tag.split_once('>')?.1));
            texts.collect::<Vec<_>>().join(" ")
        }
    }
}
