//! The servers that we know something about.

use super::url::{IN_PAGE, Url, normalise_base_url};
use crate::named;
use crate::recipe::Named;
use crate::text::Message;

named! {
    pub enum Preset {
        OpenAi = "openai",
        OpenRouter = "openrouter",
        Ollama = "ollama",
        LmStudio = "lm-studio",
        LlamaCpp = "llama-cpp",
        Vllm = "vllm",
        Groq = "groq",
        Gemini = "gemini",
        Anthropic = "anthropic",
        Mistral = "mistral",
        DeepSeek = "deepseek",
        Azure = "azure",
        Custom = "custom",
        /// No server at all: the transport hands its requests to a model in the page.
        InPage = "in-page",
    }
}

const AZURE_DOMAINS: [&str; 3] =
    [".openai.azure.com", ".services.ai.azure.com", ".cognitiveservices.azure.com"];

impl Preset {
    pub fn label(self) -> String {
        let name = match self {
            Self::OpenAi => "OpenAI",
            Self::OpenRouter => "OpenRouter",
            Self::Ollama => "Ollama",
            Self::LmStudio => "LM Studio",
            Self::LlamaCpp => "llama.cpp",
            Self::Vllm => "vLLM",
            Self::Groq => "Groq",
            Self::Gemini => "Gemini",
            Self::Anthropic => "Anthropic",
            Self::Mistral => "Mistral",
            Self::DeepSeek => "DeepSeek",
            Self::Azure => "Azure OpenAI",
            Self::Custom => return Message::new("client.preset.custom").to_string(),
            Self::InPage => return Message::new("client.preset.in-page").to_string(),
        };
        name.to_owned()
    }

    pub fn base_url(self) -> &'static str {
        match self {
            Self::OpenAi => "https://api.openai.com/v1",
            Self::OpenRouter => "https://openrouter.ai/api/v1",
            Self::Ollama => "http://localhost:11434/v1",
            Self::LmStudio => "http://localhost:1234/v1",
            Self::LlamaCpp => "http://localhost:8080/v1",
            Self::Vllm => "http://localhost:8000/v1",
            Self::Groq => "https://api.groq.com/openai/v1",
            Self::Gemini => "https://generativelanguage.googleapis.com/v1beta/openai",
            Self::Anthropic => "https://api.anthropic.com/v1",
            Self::Mistral => "https://api.mistral.ai/v1",
            Self::DeepSeek => "https://api.deepseek.com",
            Self::Azure => "https://RESOURCE.openai.azure.com/openai/v1",
            Self::Custom => "",
            Self::InPage => IN_PAGE,
        }
    }

    /// Whether this is a program that people run themselves.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Ollama | Self::LmStudio | Self::LlamaCpp | Self::Vllm)
    }

    pub fn needs_key(self) -> bool {
        !self.is_local() && !matches!(self, Self::Custom | Self::InPage)
    }

    /// One line of advice on setting it up.
    pub fn hint(self) -> Message {
        match self {
            Self::OpenAi => Message::new("client.hint.openai"),
            Self::OpenRouter => Message::new("client.hint.openrouter"),
            Self::Ollama => Message::new("client.hint.ollama"),
            Self::LmStudio => Message::new("client.hint.lm-studio"),
            Self::LlamaCpp => Message::new("client.hint.llama-cpp"),
            Self::Vllm => Message::new("client.hint.vllm"),
            Self::Gemini => Message::new("client.hint.gemini"),
            Self::Groq | Self::Anthropic | Self::Mistral | Self::DeepSeek => {
                Message::new("client.hint.console").with("provider", self.label())
            }
            Self::Azure => Message::new("client.hint.azure"),
            Self::Custom => Message::new("client.hint.custom"),
            Self::InPage => Message::new("client.hint.in-page"),
        }
    }

    /// The server at `base_url`: a provider by its exact host, a local program by its usual port.
    pub fn of(base_url: &str) -> Self {
        let base_url = normalise_base_url(base_url).unwrap_or_default();
        let url = Url::split(&base_url);
        let fits = |preset: &Self| {
            let usual = Url::split(preset.base_url());
            match preset {
                Self::InPage => base_url == IN_PAGE,
                Self::Azure => AZURE_DOMAINS.iter().any(|domain| url.host.ends_with(domain)),
                _ if preset.is_local() => url.is_local() && url.port == usual.port,
                _ => url.host == usual.host,
            }
        };
        Self::ALL.iter().copied().find(fits).unwrap_or(Self::Custom)
    }
}
