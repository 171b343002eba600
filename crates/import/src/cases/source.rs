//! Telling the formats apart. The content decides, and the file's name only breaks ties.

use super::container::{self, Content};
use super::encoding::{self, Text};
use super::notes::Notes;
use super::table::Table;
use super::{delimited, dialect, header, json, workbook};
use reflexion_core::cases::Choices;
use reflexion_core::text::Message;

/// A table, and how it was read.
pub struct Source {
    pub format: Message,
    pub encoding: Option<String>,
    pub delimiter: Option<char>,
    pub sheets: Vec<String>,
    pub sheet: Option<String>,
    pub table: Table,
}

impl Source {
    pub fn read(
        bytes: &[u8],
        file_name: &str,
        choices: &Choices,
        notes: &mut Notes,
    ) -> Result<Self, Message> {
        let bytes = container::unpack(bytes)?;
        match container::content(&bytes)? {
            Content::Workbook => Self::workbook(&bytes, choices, notes),
            Content::Text => {
                let Text { content, encoding, fault } = encoding::read(&bytes, choices, notes)?;
                let read = Self::text(unfenced(&content), &extension(file_name), choices, notes);
                let mut source = match read {
                    // The encoding is the likelier cause, and the person must get to choose another.
                    Err(_) if fault.is_some() => {
                        Self::new(Message::new("cases.format.csv"), Table::default())
                    }
                    read => read?,
                };
                source.encoding = Some(encoding.to_owned());
                source.table.fault = fault.or(source.table.fault);
                Ok(source)
            }
        }
    }

    fn new(format: Message, table: Table) -> Self {
        Self { format, encoding: None, delimiter: None, sheets: Vec::new(), sheet: None, table }
    }

    fn workbook(bytes: &[u8], choices: &Choices, notes: &mut Notes) -> Result<Self, Message> {
        let book = workbook::read(bytes, choices.sheet.as_deref(), notes)?;
        let table = header::split(book.grid, choices, notes);
        let source = Self::new(Message::new("cases.format.xlsx"), table);
        Ok(Self { sheets: book.sheets, sheet: Some(book.sheet), ..source })
    }

    fn text(
        text: &str,
        extension: &str,
        choices: &Choices,
        notes: &mut Notes,
    ) -> Result<Self, Message> {
        if text.trim().is_empty() {
            return Err(Message::new("file.empty"));
        }
        if choices.delimiter.is_none() && json::is_meant(text, extension) {
            let (format, table) = json::read(text, extension, choices, notes)?;
            return Ok(Self::new(format, table));
        }
        let opening: String = text.trim_start().chars().take(16).collect();
        let is_markup = |tag| opening.to_ascii_lowercase().starts_with(tag);
        if ["<?xml", "<!doctype", "<html", "<table"].into_iter().any(is_markup) {
            return Err(Message::new("cases.file.markup"));
        }

        let (text, dialect) = dialect::detect(text, extension, choices, notes);
        let table = header::split(delimited::read(text, dialect), choices, notes);
        if matches!(extension, "yaml" | "yml") && table.headings.len() < 2 {
            return Err(Message::new("cases.file.yaml"));
        }
        let format = match dialect.delimiter {
            '\t' => Message::new("cases.format.tsv"),
            _ => Message::new("cases.format.csv"),
        };
        Ok(Self { delimiter: Some(dialect.delimiter), ..Self::new(format, table) })
    }
}

fn extension(file_name: &str) -> String {
    let name = file_name.trim().to_ascii_lowercase();
    name.trim_end_matches(".gz").rsplit_once('.').map_or("", |(_, last)| last).to_owned()
}

/// Text copied from a chat comes in a code fence. No line moves.
fn unfenced(text: &str) -> &str {
    let inside = || {
        let opening = text.strip_prefix("```")?;
        let body = &opening[opening.find('\n')?..];
        body.trim_end().strip_suffix("\n```")
    };
    inside().unwrap_or(text)
}
