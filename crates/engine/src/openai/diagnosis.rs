//! Putting a failure into words: what happened, and what to do about it on this server.

use super::complaint::Complaint;
use super::{MAX_PIECE_BYTES, MAX_REPLY_BYTES, MEGABYTE, waits};
use reflexion_core::connection::{Connection, Diagnosis, DiagnosisKind, Key, Preset, Url};
use reflexion_core::text::{self, Message};

/// Characters of a server's own message to show.
const DETAIL_LENGTH: usize = 400;

/// Why a request gave no reply. It may hold the key, so it is not `Debug`.
pub(super) enum Fault {
    /// The browser would not say.
    Opaque,
    Silent(u32),
    /// The reply stopped before it had ended.
    Cut,
    PromptCut {
        is_ollama: bool,
    },
    Said(Box<Complaint>),
    /// A success, but from something else, such as a web page.
    NotTheApi(Box<Complaint>),
    Garbled(String),
    Empty {
        reasoned: bool,
    },
    TooLong,
    Overflow,
}

/// All text from a server becomes a message here, and loses the key on the way.
pub(super) struct Adviser<'a> {
    pub connection: &'a Connection,
    pub keys: &'a [Key],
    pub model: &'a str,
    pub origin: String,
}

pub(super) fn without_keys(text: &str, keys: &[Key]) -> String {
    keys.iter().fold(text.to_owned(), |text, key| key.hide_secret(&text))
}

impl Adviser<'_> {
    pub fn fault(&self, fault: &Fault) -> Diagnosis {
        if self.connection.preset() == Preset::InPage
            && let Some(diagnosis) = self.fault_in_page(fault)
        {
            return diagnosis;
        }
        let bad_reply = |summary, fix| Diagnosis::new(DiagnosisKind::BadReply, summary, fix);
        let too_long =
            || Message::new("client.fix.too-long").with("limit", MAX_REPLY_BYTES / MEGABYTE);
        match fault {
            Fault::Opaque => self.kind(DiagnosisKind::Unreachable),
            Fault::Silent(seconds) => Diagnosis::new(
                DiagnosisKind::Silent,
                Message::new("client.silent").with("count", seconds),
                Message::new("client.fix.silent"),
            ),
            Fault::Cut => {
                bad_reply(Message::new("client.notice.cut"), Message::new("client.fix.cut"))
            }
            Fault::PromptCut { is_ollama } => Diagnosis::new(
                DiagnosisKind::TooLarge,
                Message::new("client.prompt-cut"),
                Message::new(if *is_ollama {
                    "client.fix.ollama-window"
                } else {
                    "client.fix.shorten"
                }),
            ),
            Fault::Said(complaint) => self.complaint(complaint),
            Fault::NotTheApi(complaint) => self.quoting(DiagnosisKind::WrongPath, complaint),
            Fault::Garbled(data) => bad_reply(
                Message::new("client.garbled").with("detail", self.detail(data)),
                Message::new("client.fix.server-error"),
            ),
            Fault::Empty { reasoned: false } => {
                bad_reply(Message::new("client.empty"), Message::new("client.fix.empty"))
            }
            Fault::Empty { reasoned: true } => {
                bad_reply(Message::new("client.empty"), Message::new("client.fix.only-reasoning"))
            }
            Fault::TooLong => bad_reply(Message::new("client.too-long"), too_long()),
            Fault::Overflow => bad_reply(
                Message::new("client.overflow").with("limit", MAX_PIECE_BYTES / MEGABYTE),
                too_long(),
            ),
        }
    }

    /// Where advice about a server would mislead.
    fn fault_in_page(&self, fault: &Fault) -> Option<Diagnosis> {
        use DiagnosisKind as Kind;
        let (kind, summary, fix) = match fault {
            Fault::Opaque => {
                (Kind::Unreachable, Message::new("client.in-page.no-runtime"), "client.fix.runtime")
            }
            Fault::Silent(seconds) => (
                Kind::Silent,
                Message::new("client.in-page.silent").with("count", seconds),
                "client.fix.smaller",
            ),
            Fault::Said(complaint) if complaint.status == 404 => (
                Kind::UnknownModel,
                Message::new("client.in-page.missing").with("model", self.name(self.model)),
                "client.fix.download",
            ),
            Fault::Said(complaint) => {
                let (kind, fix) = match complaint.kind() {
                    Kind::TooLarge => (Kind::TooLarge, "client.fix.shorten"),
                    _ => (Kind::Refused, "client.fix.other-weights"),
                };
                let detail = self.detail(&complaint.message);
                (kind, Message::new("client.in-page.failed").with("detail", detail), fix)
            }
            _ => return None,
        };
        Some(Diagnosis::new(kind, summary, Message::new(fix)))
    }

    fn complaint(&self, complaint: &Complaint) -> Diagnosis {
        let kind = match complaint.kind() {
            // This is how Ollama turns away an origin that it does not know.
            DiagnosisKind::Forbidden
                if complaint.message.is_empty() && self.connection.preset() == Preset::Ollama =>
            {
                DiagnosisKind::Cors
            }
            kind => kind,
        };
        let mut diagnosis = self.quoting(kind, complaint);
        if complaint.wants_workspace() {
            diagnosis.fix = Some(Message::new("client.fix.workspace"));
        } else if complaint.has_no_quota() {
            diagnosis.fix = Some(Message::new("client.fix.no-quota"));
        } else if complaint.lasts_today() {
            diagnosis.fix = Some(Message::new("client.fix.daily"));
        } else if let Some(wait) = complaint.wait_ms.filter(|_| complaint.passes()) {
            let seconds = ((wait / 1000.0).ceil() as u32).max(1);
            diagnosis.fix = Some(if wait > 10.0 * waits::MAX_WAIT_MS {
                Message::new("client.fix.wait-minutes").with("minutes", seconds.div_ceil(60))
            } else {
                Message::new("client.fix.wait").with("count", seconds)
            });
        }
        diagnosis
    }

    /// A diagnosis of `kind`, with the server's own status and words.
    pub fn quoting(&self, kind: DiagnosisKind, complaint: &Complaint) -> Diagnosis {
        let diagnosis = self.kind(kind);
        let detail = self.detail(&complaint.message);
        let quote = match (complaint.status, detail.is_empty()) {
            (..300, true) => return diagnosis,
            (..300, false) => Message::new("client.said").with("detail", detail),
            (status, true) => Message::new("client.status").with("status", status),
            (status, false) => {
                Message::new("client.status-said").with("status", status).with("detail", detail)
            }
        };
        Diagnosis { summary: quote.with_message("cause", diagnosis.summary), ..diagnosis }
    }

    /// The key goes first: shortening could leave a part of it that no longer matches.
    fn detail(&self, said: &str) -> String {
        let said = self.connection.key.hide(&without_keys(said, self.keys));
        let words = said.split(|c: char| c.is_whitespace() || c.is_control());
        let words: Vec<_> = words.filter(|word| !word.is_empty()).take(DETAIL_LENGTH).collect();
        text::excerpt(&words.join(" "), DETAIL_LENGTH)
    }

    /// A model's name or a URL, fit to show even if the key was pasted into it.
    pub fn name(&self, name: &str) -> String {
        text::excerpt(&without_keys(name, self.keys), 200)
    }

    pub fn kind(&self, kind: DiagnosisKind) -> Diagnosis {
        use DiagnosisKind as Kind;
        let preset = self.connection.preset();
        let url = || self.name(&self.connection.base_url);
        let plain = |summary, fix| (Message::new(summary), Message::new(fix));
        let (summary, fix) = match kind {
            Kind::Connected => {
                let summary = Message::new("client.connected").with("model", self.name(self.model));
                return Diagnosis { kind, summary, fix: None, suggested_url: None };
            }
            Kind::WrongKey if self.connection.has_key() => {
                plain("client.wrong-key", "client.fix.wrong-key")
            }
            Kind::WrongKey if preset.needs_key() => (Message::new("client.no-key"), preset.hint()),
            Kind::WrongKey => plain("client.no-key", "client.fix.no-key"),
            Kind::Forbidden => plain("client.forbidden", "client.fix.forbidden"),
            Kind::Cors => (Message::new("client.cors"), self.cors_fix(preset)),
            Kind::WrongPath => (
                Message::new("client.wrong-path").with("url", url()),
                Message::new("client.fix.wrong-path"),
            ),
            Kind::UnknownModel if self.model.is_empty() => {
                plain("client.no-model", "client.fix.model")
            }
            Kind::UnknownModel => (
                Message::new("client.unknown-model").with("model", self.name(self.model)),
                self.model_fix(preset),
            ),
            Kind::NoCredit if preset == Preset::OpenRouter => {
                plain("client.no-credit", "client.fix.credit-openrouter")
            }
            Kind::NoCredit => plain("client.no-credit", "client.fix.credit"),
            Kind::RateLimit => plain("client.rate-limit", "client.fix.rate-limit"),
            Kind::Unreachable | Kind::Silent => {
                (Message::new("client.unreachable").with("url", url()), self.reach_fix(preset))
            }
            Kind::MixedContent => plain("client.mixed-content", "client.fix.mixed-content"),
            Kind::LocalNetwork => plain("client.local-network", "client.fix.local-network"),
            Kind::TooLarge => plain("client.too-large", "client.fix.too-large"),
            Kind::ServerError => plain("client.server-error", "client.fix.server-error"),
            Kind::BadReply => plain("client.malformed", "client.fix.malformed"),
            Kind::Refused => plain("client.refused", "client.fix.refused"),
        };
        Diagnosis::new(kind, summary, fix)
    }

    fn cors_fix(&self, preset: Preset) -> Message {
        let fix = match preset {
            Preset::Ollama => Message::new("client.fix.cors-ollama"),
            Preset::LmStudio => return Message::new("client.fix.cors-lm-studio"),
            Preset::LlamaCpp => Message::new("client.fix.cors-llama-cpp"),
            Preset::Vllm => Message::new("client.fix.cors-vllm"),
            Preset::Anthropic => return Message::new("client.fix.cors-anthropic"),
            Preset::Custom => Message::new("client.fix.cors"),
            _ => return Message::new("client.fix.cors-hosted"),
        };
        fix.with("origin", &self.origin)
    }

    fn model_fix(&self, preset: Preset) -> Message {
        match preset {
            Preset::Ollama => Message::new("client.fix.pull").with("model", self.name(self.model)),
            Preset::Azure => Message::new("client.fix.deployment"),
            _ => Message::new("client.fix.model"),
        }
    }

    fn reach_fix(&self, preset: Preset) -> Message {
        let url = Url::split(&self.connection.base_url);
        let fix = match preset {
            _ if preset.is_local() => {
                Message::new("client.fix.start").with("server", preset.label())
            }
            Preset::Custom => Message::new("client.fix.reach"),
            _ => Message::new("client.fix.online"),
        };
        // To the page, Safari's block looks just like a server that is down.
        if self.origin.starts_with("https:") && url.scheme == "http" {
            return Message::new("client.fix.safari").with_message("fix", fix);
        }
        fix
    }
}
