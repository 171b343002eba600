//! The quoting of sh, bash and zsh.

use reflexion_core::text::Message;

use super::{Command, Scanner, Word, at_line, is_blank};

/// A heredoc whose text begins on the next line.
struct Heredoc {
    tag: String,
    /// Its tag is in quotes, so its text is taken as it stands.
    is_literal: bool,
    line: usize,
}

pub fn split(text: &str) -> Result<Vec<Command>, Message> {
    let mut scanner = Scanner::new(text);
    // Each with the place of its command.
    let mut waiting: Vec<(usize, Heredoc)> = Vec::new();
    loop {
        scanner.skip_blanks();
        if scanner.rest.is_empty() || scanner.rest.starts_with('\n') {
            for (at, heredoc) in waiting.drain(..) {
                let text = heredoc_text(&mut scanner, heredoc)?;
                scanner.commands[at].input = Some(text);
            }
        }
        if scanner.rest.is_empty() {
            return Ok(scanner.commands);
        } else if scanner.skip("<<<") {
            scanner.skip_blanks();
            scanner.command().input = Some(word(&mut scanner)?);
        } else if scanner.skip("<<") {
            waiting.push((scanner.commands.len() - 1, heredoc(&mut scanner)));
        } else if !scanner.skip_end() {
            let word = word(&mut scanner)?;
            scanner.command().words.push(word);
        }
    }
}

fn word(scanner: &mut Scanner) -> Result<Word, Message> {
    let mut word = scanner.begin_word()?;
    while scanner.is_in_word() && !scanner.rest.starts_with("<<") {
        let line = scanner.line;
        match scanner.take_quoted(line)? {
            '\'' => {
                word.text += scanner.take_while(|c| c != '\'');
                scanner.take_quoted(line)?;
            }
            '"' => double_quoted(scanner, &mut word)?,
            '$' if scanner.skip("'") => word.text += &ansi_quoted(scanner)?,
            '$' => scanner.dollar(&mut word),
            '\\' => word.text.extend(scanner.take().filter(|c| *c != '\n')),
            // The `)` of `reply=$(curl …)`.
            ')' if !scanner.is_in_word() && !word.text.contains("$(") => {}
            c => word.text.push(c),
        }
    }
    Ok(word)
}

fn double_quoted(scanner: &mut Scanner, word: &mut Word) -> Result<(), Message> {
    let line = scanner.line;
    loop {
        match scanner.take_quoted(line)? {
            '"' => return Ok(()),
            '\\' if scanner.rest.starts_with(['"', '\\', '$', '`', '\n']) => {
                word.text.extend(scanner.take().filter(|c| *c != '\n'))
            }
            // As the whole word, this is only a way to quote.
            '$' if word.text.is_empty() && scanner.skip("(cat <<") => {
                let heredoc = heredoc(scanner);
                scanner.take_while(is_blank);
                *word = heredoc_text(scanner, heredoc)?;
                scanner.take_while(char::is_whitespace);
                scanner.skip(")");
            }
            '$' => scanner.dollar(word),
            c => word.text.push(c),
        }
    }
}

/// `$'…'`, in which browsers write a body that has an apostrophe or a control character.
fn ansi_quoted(scanner: &mut Scanner) -> Result<String, Message> {
    let (line, mut bytes) = (scanner.line, Vec::new());
    let push = |bytes: &mut Vec<u8>, c: char| bytes.extend(c.encode_utf8(&mut [0; 4]).bytes());
    loop {
        match scanner.take_quoted(line)? {
            '\'' => break,
            '\\' => {}
            c => {
                push(&mut bytes, c);
                continue;
            }
        }
        if let Some(byte) = number(scanner, "", 8, 3).or_else(|| number(scanner, "x", 16, 2)) {
            bytes.push(byte as u8);
        } else if let Some(code) =
            number(scanner, "u", 16, 4).or_else(|| number(scanner, "U", 16, 8))
        {
            match char::from_u32(code) {
                Some(c) => push(&mut bytes, c),
                // Half of a pair, which JSON joins again.
                None => bytes.extend(format!("\\u{code:04x}").bytes()),
            }
        } else {
            match scanner.take_quoted(line)? {
                'n' => bytes.push(b'\n'),
                'r' => bytes.push(b'\r'),
                't' => bytes.push(b'\t'),
                c @ ('\\' | '\'' | '"' | '?') => push(&mut bytes, c),
                c => ['\\', c].into_iter().for_each(|c| push(&mut bytes, c)),
            }
        }
    }
    String::from_utf8(bytes).map_err(|_| at_line(line, Message::new("bring.curl.bytes")))
}

/// Takes `sign` and up to `most` digits, if those come next.
fn number(scanner: &mut Scanner, sign: &str, radix: u32, most: usize) -> Option<u32> {
    let rest = scanner.rest;
    let digits = rest.strip_prefix(sign)?.chars().take(most).take_while(|c| c.is_digit(radix));
    let written = &rest[..sign.len() + digits.count()];
    let number = u32::from_str_radix(&written[sign.len()..], radix).ok()?;
    scanner.skip(written);
    Some(number)
}

/// After its `<<`.
fn heredoc(scanner: &mut Scanner) -> Heredoc {
    scanner.skip("-");
    scanner.take_while(is_blank);
    let written = scanner.take_while(|c| !c.is_whitespace() && !";|&<>)".contains(c));
    let tag = written.replace(['\'', '"', '\\'], "");
    Heredoc { is_literal: tag != written, tag, line: scanner.line }
}

/// From the end of the line that opened it, to the end of the line that closes it.
fn heredoc_text(scanner: &mut Scanner, heredoc: Heredoc) -> Result<Word, Message> {
    let mut word = Word { line: scanner.line + 1, ..Word::default() };
    loop {
        if !scanner.skip("\n") {
            return Err(at_line(heredoc.line, Message::new("bring.curl.heredoc")));
        }
        let line = scanner.take_while(|c| c != '\n');
        if line.trim() == heredoc.tag {
            return Ok(word);
        }
        let mut inside = Scanner::new(line);
        let mut goes_on = false;
        while let Some(c) = inside.take() {
            match c {
                _ if heredoc.is_literal => word.text.push(c),
                '\\' if inside.rest.is_empty() => goes_on = true,
                '\\' if inside.rest.starts_with(['\\', '$', '`']) => {
                    word.text.extend(inside.take())
                }
                '$' => inside.dollar(&mut word),
                _ => word.text.push(c),
            }
        }
        word.text.extend((!goes_on).then_some('\n'));
    }
}
