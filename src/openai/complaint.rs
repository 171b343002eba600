//! Reading a server's error, whatever its shape, and deciding what kind it is.

use serde_json::Value;

use super::{DiagnosisKind, filled, items, mentions, retry};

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
    pub fn of_text(status: u16, body: &str) -> Self {
        let body = body.trim_start_matches('\u{feff}').trim();
        // Some servers keep to the event format even for an error status.
        let event = body.strip_prefix("data:").and_then(|rest| rest.lines().next());
        match serde_json::from_str(event.unwrap_or(body)) {
            Ok(value) => Self::of_json(status, &value),
            Err(_) if body.starts_with('<') => Self::of_json(status, &page_text(body).into()),
            Err(_) => Self::of_json(status, &body.into()),
        }
    }

    pub fn of_json(status: u16, body: &Value) -> Self {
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
        let delay = details.iter().find_map(|item| retry::duration(item["retryDelay"].as_str()?));
        let own_status = error["code"].as_u64().filter(|code| (400..600).contains(code));
        Self {
            status: own_status.filter(|_| status < 300).map_or(status, |code| code as u16),
            param: filled(&error["param"]).unwrap_or_default().to_owned(),
            wait_ms: delay.or_else(|| retry::stated_in(&message)),
            mid_reply: false,
            codes: codes.filter_map(filled).map(str::to_ascii_lowercase).collect(),
            message,
        }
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

    /// OpenRouter's allowance for free models. Other "per day" limits can pass in seconds.
    pub fn lasts_today(&self) -> bool {
        self.message.contains("free-models-per-day")
    }

    /// Whether the same request may well work in a moment.
    pub fn passes(&self) -> bool {
        matches!(self.kind(), DiagnosisKind::RateLimit | DiagnosisKind::ServerError)
            && self.status >= 400
            && !self.mid_reply
            && !self.lasts_today()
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
