//! The markers that models put around their reasoning, from their chat templates.

/// One way of marking a reply. A `*` in a marker stands for the rest of a short header.
pub struct Family {
    pub opens: &'static [&'static str],
    /// These end reasoning even if nothing opened it, since the prompt's template may have.
    pub closes: &'static [&'static str],
    /// Tokens around the answer, which are no part of it.
    pub frames: &'static [&'static str],
    /// Plain words in tags, which an XML document may use for its own ends.
    pub is_plain: bool,
}

const fn pair(opens: &'static [&'static str], closes: &'static [&'static str]) -> Family {
    Family { opens, closes, frames: &[], is_plain: false }
}

const fn plain(opens: &'static [&'static str], closes: &'static [&'static str]) -> Family {
    Family { is_plain: true, ..pair(opens, closes) }
}

pub(crate) const FAMILIES: [Family; 17] = [
    // DeepSeek, Qwen, GLM, SmolLM, Nemotron, OLMo, Phi, Granite and most others
    pair(&["<think>"], &["</think>"]),
    // Claude, Nova, and any model that is asked to
    plain(&["<thinking>"], &["</thinking>"]),
    // EXAONE Deep; Gemma behind Google's API
    plain(&["<thought>"], &["</thought>"]),
    // Reka Flash; gpt-oss behind Bedrock
    plain(&["<reasoning>"], &["</reasoning>"]),
    // Gemma 4; MedGemma
    Family {
        frames: &["<turn|>"],
        ..pair(&["<|channel>thought", "<unused94>thought"], &["<channel|>", "<unused95>"])
    },
    // gpt-oss
    Family {
        frames: &["<|start|>assistant", "<|end|>", "<|return|>"],
        ..pair(
            &["<|channel|>analysis*<|message|>", "<|channel|>commentary*<|message|>"],
            &[
                "<|end|><|start|>assistant<|channel|>final*<|message|>",
                "<|start|>assistant<|channel|>final*<|message|>",
                "<|channel|>final*<|message|>",
            ],
        )
    },
    // Muse
    Family {
        frames: &["<|eot|>"],
        ..pair(
            &["<|start|>assistant to=self<|message|>"],
            &["<|eom|><|start|>assistant to=user<|message|>"],
        )
    },
    // Magistral, Ministral
    pair(&["[THINK]"], &["[/THINK]"]),
    // Kimi VL and Dev
    pair(&["◁think▷"], &["◁/think▷"]),
    // Kimi K3
    Family {
        frames: &["<|open|>response<|sep|>", "<|close|>response<|sep|>", "<|close|>message<|sep|>"],
        ..pair(&["<|open|>think<|sep|>"], &["<|close|>think<|sep|>"])
    },
    // Command
    Family {
        frames: &["<|START_RESPONSE|>", "<|END_RESPONSE|>", "<|START_TEXT|>", "<|END_TEXT|>"],
        ..pair(&["<|START_THINKING|>"], &["<|END_THINKING|>"])
    },
    // Seed-OSS; MiniMax M3; LongCat
    pair(
        &["<seed:think>", "<mm:think>", "<longcat_think>"],
        &["</seed:think>", "</mm:think>", "</longcat_think>"],
    ),
    // Hunyuan 3
    pair(&["<think:opensource>"], &["</think:opensource>"]),
    // Apertus
    pair(&["<|inner_prefix|>"], &["<|inner_suffix|>"]),
    // Solar Open
    pair(&["<|think|>"], &["<|end|><|begin|>assistant<|content|>"]),
    // Sky-T1, OpenThinker
    Family {
        frames: &["<|begin_of_solution|>", "<|end_of_solution|>"],
        ..pair(&["<|begin_of_thought|>"], &["<|end_of_thought|>"])
    },
    // Apriel, whose template opens the reasoning
    Family { frames: &["[END FINAL RESPONSE]"], ..pair(&[], &["[BEGIN FINAL RESPONSE]"]) },
];

/// What is left of gpt-oss's markers when a server drops special tokens.
pub(crate) const BARE_CHANNELS: (&str, &str) = ("analysis", "assistantfinal");

const MAX_HEADER: usize = 60;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Opens,
    Closes,
    Frames,
}

#[derive(Clone, Copy)]
pub struct Marker {
    /// Its place in [`FAMILIES`].
    pub family: usize,
    pub kind: Kind,
    pub length: usize,
}

/// The text ends too soon to tell.
pub struct TooSoon;

/// The longest marker that `rest` starts with. `last`: no more text follows.
pub fn leading(rest: &str, last: bool) -> Result<Option<Marker>, TooSoon> {
    let mut longest: Option<Marker> = None;
    let may_be_one = match rest.as_bytes() {
        [b'<' | b'[', next, ..] => next.is_ascii_alphabetic() || b"/|".contains(next),
        _ => rest.starts_with(['<', '[', '◁']),
    };
    for (family, it) in FAMILIES.iter().enumerate().filter(|_| may_be_one) {
        let kinds = [(Kind::Opens, it.opens), (Kind::Closes, it.closes), (Kind::Frames, it.frames)];
        for (kind, patterns) in kinds {
            for pattern in patterns {
                match length(rest.as_bytes(), pattern) {
                    Ok(Some(length)) if longest.is_none_or(|it| it.length < length) => {
                        longest = Some(Marker { family, kind, length });
                    }
                    Err(TooSoon) if !last => return Err(TooSoon),
                    _ => {}
                }
            }
        }
    }
    Ok(longest)
}

fn length(rest: &[u8], pattern: &str) -> Result<Option<usize>, TooSoon> {
    if rest.first() != pattern.as_bytes().first() {
        return Ok(None);
    }
    // `[think]` may be a link's text.
    let is_exact = pattern.starts_with('[');
    let leads = |rest: &[u8], wanted: &str| {
        let shared = rest.len().min(wanted.len());
        let (ours, theirs) = (&rest[..shared], &wanted.as_bytes()[..shared]);
        let agrees = ours == theirs || (!is_exact && ours.eq_ignore_ascii_case(theirs));
        if agrees && shared < wanted.len() { Err(TooSoon) } else { Ok(agrees) }
    };
    let (head, tail) = pattern.split_once('*').unwrap_or((pattern, ""));
    if leads(rest, head)? {
        for at in head.len()..=head.len() + MAX_HEADER {
            if leads(&rest[at..], tail)? {
                return Ok(Some(at + tail.len()));
            }
        }
    }
    Ok(None)
}
