//! Get code: what the page asks the importer to write, and what it gets back.

use serde::{Deserialize, Serialize};

use crate::named;
use crate::text::Message;

named! {
    /// In the order of the dialog's tabs.
    #[derive(Default)]
    pub enum Format {
        #[default]
        Python = "python",
        TypeScript = "typescript",
        Curl = "curl",
        Promptfoo = "promptfoo",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Code {
    pub text: String,
    pub file_name: String,
    /// The one line that installs what it needs and runs it.
    pub command: String,
    /// The environment variables that it cannot do without.
    pub environment: Vec<String>,
    /// What is not carried over, or only roughly. `text` has them as comments.
    pub notes: Vec<Message>,
}

/// What a config of ours has promptfoo do that the page does anyway. Reading it back leaves these out.
pub mod promptfoo {
    /// The transform of every reply.
    pub const WITHOUT_REASONING: &str = r#"output.replace(/^\s*(?:<(think|thinking|thought|reasoning)>.*?(?:<\/\1>|<\/think>|$)\s*)+|^.*?(?:\n<\/think>|<\/think>\n)\s*|^[\r\n]+/is, "")"#;
    /// Before a search, by which a plain quote, space or hyphen finds its typographic forms.
    pub const PLAIN_MARKS: &str = r#"output.replace(/[‘’‚‛ʼ＇]/g, "'").replace(/[“”„‟＂]/g, '"').replace(/\p{Zs}/gu, " ").replace(/[‐-–−﹣－]/g, "-")"#;
    /// After that, where the search ignores case, so that "ss" finds ß.
    pub const ONE_CASE: &str = ".toUpperCase()";
    /// How each script starts that gives the verdict of the check in its assertion's `config`.
    pub const SCRIPT: &str = "// The check in `config`, as Reflexion Playground runs it.\n";
    /// How the transform starts that makes `contains-json` of `is-json`.
    pub const LONGEST_JSON: &str = "// The longest JSON in the answer\n";
    /// Assertions, with their values, by which a reply that is cut off or empty never passes.
    pub const WHOLE_REPLY: [(&str, &str); 4] = [
        ("not-finish-reason", "length"),
        ("not-finish-reason", "model_length"),
        ("not-finish-reason", "content_filter"),
        ("not-equals", ""),
    ];

    pub fn is_implied(transform: &str) -> bool {
        transform == WITHOUT_REASONING
            || transform.strip_suffix(ONE_CASE).unwrap_or(transform) == PLAIN_MARKS
    }
}
