//! Splitting a script into commands and words. Nothing is run or expanded.
//!
//! `shlex` and `shell-words` know neither `$'…'`, heredocs nor Windows, and cannot say on which line
//! a word stands.

mod posix;
mod windows;

use reflexion_core::text::Message;

use super::spot::at_line;
pub use windows::without_quote_escapes;

#[derive(Clone, Default)]
pub struct Word {
    pub text: String,
    /// Where its text begins: from 1, and from 0.
    pub line: usize,
    pub column: usize,
    /// What a shell would have filled in, such as `$PROMPT`.
    pub unexpanded: Vec<String>,
}

#[derive(Default)]
pub struct Command {
    pub words: Vec<Word>,
    /// From a heredoc, or from `<<<`.
    pub input: Option<Word>,
}

#[derive(Clone, Copy)]
pub enum Dialect {
    Posix,
    Cmd,
    PowerShell,
}

impl Dialect {
    pub fn likeliest_first(text: &str) -> [Self; 3] {
        let goes_on = |sign: &str| text.lines().any(|line| line.trim_end().ends_with(sign));
        match () {
            _ if goes_on(" \\") => [Self::Posix, Self::PowerShell, Self::Cmd],
            _ if goes_on(" ^") || text.contains(" ^\"") => {
                [Self::Cmd, Self::Posix, Self::PowerShell]
            }
            _ if goes_on(" `") || text.contains("curl.exe") => {
                [Self::PowerShell, Self::Cmd, Self::Posix]
            }
            _ => [Self::Posix, Self::Cmd, Self::PowerShell],
        }
    }

    pub fn split(self, text: &str) -> Result<Vec<Command>, Message> {
        match self {
            Self::Posix => posix::split(text),
            Self::Cmd => windows::split_cmd(text),
            Self::PowerShell => windows::split_powershell(text),
        }
    }
}

/// What is still to be read, and what has been made of the rest.
struct Scanner<'a> {
    rest: &'a str,
    line: usize,
    column: usize,
    /// The last is the one that is being read.
    commands: Vec<Command>,
}

impl<'a> Scanner<'a> {
    fn new(rest: &'a str) -> Self {
        Self { rest, line: 1, column: 0, commands: vec![Command::default()] }
    }

    /// A `\r` stands for a line break that ends nothing.
    fn take(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        self.column += 1;
        if c == '\n' || c == '\r' {
            (self.line, self.column) = (self.line + 1, 0);
        }
        Some(c)
    }

    /// Takes `text` if that comes next.
    fn skip(&mut self, text: &str) -> bool {
        let is_next = self.rest.starts_with(text);
        if is_next {
            text.chars().for_each(|_| _ = self.take());
        }
        is_next
    }

    fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest;
        let taken = &rest[..rest.find(|c| !is_wanted(c)).unwrap_or(rest.len())];
        self.skip(taken);
        taken
    }

    /// The next character inside a quote that was opened on `line`.
    fn take_quoted(&mut self, line: usize) -> Result<char, Message> {
        self.take().ok_or_else(|| at_line(line, Message::new("bring.curl.unclosed")))
    }

    /// Passes blanks, comments and the signs with which any shell goes on on the next line. Those
    /// may have blanks after them, or have lost their line break on the way.
    fn skip_blanks(&mut self) {
        loop {
            self.take_while(is_blank);
            let after = self.rest.strip_prefix(['\\', '^', '`']);
            if self.rest.starts_with('#') {
                self.take_while(|c| c != '\n');
            } else if after.is_some_and(|it| it.is_empty() || it.starts_with(char::is_whitespace)) {
                self.take();
                self.take_while(char::is_whitespace);
            } else {
                return;
            }
        }
    }

    /// Takes the end of a command, if that comes next. An option on the next line is still its own.
    fn skip_end(&mut self) -> bool {
        let is_end = self.rest.starts_with(['\n', ';', '|', '&']);
        if is_end {
            self.take();
            if !self.rest.trim_start_matches(is_blank).starts_with('-') {
                self.commands.push(Command::default());
            }
        }
        is_end
    }

    fn is_in_word(&self) -> bool {
        self.rest.starts_with(|c: char| !is_blank(c) && !"\n;|".contains(c))
    }

    fn begin_word(&self) -> Result<Word, Message> {
        if self.rest.starts_with(['‘', '’', '“', '”']) {
            return Err(at_line(self.line, Message::new("bring.curly-quote")));
        }
        let column = self.column + usize::from(self.rest.starts_with(['\'', '"']));
        Ok(Word { line: self.line, column, ..Word::default() })
    }

    fn command(&mut self) -> &mut Command {
        self.commands.last_mut().expect("there is one from the start")
    }

    /// Keeps a `$` that has just been taken as text, and notes what it would have stood for.
    fn dollar(&self, word: &mut Word) {
        word.text.push('$');
        let name = self.rest.strip_prefix('{').unwrap_or(self.rest);
        let end = name.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let name = &name[..end.unwrap_or(name.len())];
        if self.rest.starts_with('(') {
            word.unexpanded.push("$(…)".into());
        } else if name.starts_with(|c: char| !c.is_ascii_digit()) {
            word.unexpanded.push(format!("${name}"));
        }
    }
}

/// Web pages indent with no-break spaces.
fn is_blank(c: char) -> bool {
    c != '\n' && c.is_whitespace() || c == '\u{200B}'
}
