//! The quoting of cmd and PowerShell.

use reflexion_core::text::Message;

use super::{Command, Scanner, Word, is_blank};

/// cmd takes its carets out first, and the program then splits what is left.
pub fn split_cmd(text: &str) -> Result<Vec<Command>, Message> {
    // Browsers write every quote as `^"`, and double every backslash.
    let is_from_browser = text.contains(" ^\"");
    let text = without_carets(text);
    split(&text, &|scanner, word| {
        let (line, mut is_quoted) = (scanner.line, false);
        while is_quoted || scanner.is_in_word() {
            let slashes = scanner.take_while(|c| c == '\\').len();
            let is_before_quote = scanner.rest.starts_with('"');
            let kept = match (is_before_quote, is_from_browser) {
                (true, _) => slashes / 2,
                (false, true) => slashes.div_ceil(2),
                (false, false) => slashes,
            };
            word.text += &"\\".repeat(kept);
            if slashes > 0 && !is_before_quote {
                continue;
            }
            match scanner.take_quoted(line)? {
                '"' if slashes % 2 == 1 || is_quoted && scanner.skip("\"") => word.text.push('"'),
                '"' => is_quoted = !is_quoted,
                '\r' => {}
                c => word.text.push(c),
            }
        }
        Ok(())
    })
}

/// A line break after a caret becomes `\r`.
fn without_carets(text: &str) -> String {
    let (mut scanner, mut plain, mut is_quoted) = (Scanner::new(text), String::new(), false);
    while let Some(c) = scanner.take() {
        match c {
            '^' if scanner.rest.trim_start_matches(is_blank).starts_with('\n') => {
                scanner.take_while(is_blank);
                scanner.take();
                plain.push('\r');
            }
            '^' if !is_quoted => plain.extend(scanner.take()),
            _ => {
                is_quoted = c != '\n' && is_quoted != (c == '"');
                plain.push(c);
            }
        }
    }
    plain
}

pub fn split_powershell(text: &str) -> Result<Vec<Command>, Message> {
    split(text, &|scanner, word| {
        while scanner.is_in_word() {
            let line = scanner.line;
            match scanner.take_quoted(line)? {
                '@' if scanner.skip("'\n") => {
                    (word.line, word.column) = (scanner.line, 0);
                    while !scanner.skip("\n'@") {
                        word.text.push(scanner.take_quoted(line)?);
                    }
                }
                quote @ ('\'' | '"') => quoted(scanner, word, quote)?,
                '`' => word.text.extend(scanner.take().filter(|c| *c != '\n')),
                '$' => scanner.dollar(word),
                c => word.text.push(c),
            }
        }
        Ok(())
    })
}

fn quoted(scanner: &mut Scanner, word: &mut Word, quote: char) -> Result<(), Message> {
    let line = scanner.line;
    loop {
        match scanner.take_quoted(line)? {
            c if c == quote && scanner.rest.starts_with(quote) => word.text.extend(scanner.take()),
            c if c == quote => return Ok(()),
            '`' if quote == '"' => word.text.push(match scanner.take_quoted(line)? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                c => c,
            }),
            '$' if quote == '"' => scanner.dollar(word),
            c => word.text.push(c),
        }
    }
}

type ReadWord<'a> = &'a dyn Fn(&mut Scanner, &mut Word) -> Result<(), Message>;

fn split(text: &str, read: ReadWord) -> Result<Vec<Command>, Message> {
    let mut scanner = Scanner::new(text);
    loop {
        scanner.skip_blanks();
        if scanner.rest.is_empty() {
            return Ok(scanner.commands);
        } else if !scanner.skip_end() {
            let mut word = scanner.begin_word()?;
            read(&mut scanner, &mut word)?;
            scanner.command().words.push(word);
        }
    }
}

/// As a Windows program reads them: of the backslashes before a quote, half stay.
pub fn without_quote_escapes(text: &str) -> String {
    let halved = |part: &str| match part.strip_suffix('"') {
        Some(before) => {
            let bare = before.trim_end_matches('\\');
            format!("{bare}{}\"", "\\".repeat((before.len() - bare.len()) / 2))
        }
        None => part.to_owned(),
    };
    text.split_inclusive('"').map(halved).collect()
}
