//! Importing cases. Every format is first made a [`table::Table`], whose columns are then mapped.

mod build;
mod checks;
mod columns;
mod container;
mod conversations;
mod decimals;
mod delimited;
mod demands;
mod dialect;
mod encoding;
mod header;
mod json;
mod labels;
mod limits;
mod notes;
pub(crate) mod promptfoo;
mod published;
mod raw;
mod source;
mod table;
#[cfg(test)]
mod tests;
mod workbook;

use demands::Demands;
pub(crate) use limits::too_many_cases;
use notes::Notes;
use published::Published;
use reflexion_core::cases::{Choices, Column, Reading, Use};
use reflexion_core::text::{Message, excerpt};
use source::Source;
use table::Table;

const PREVIEW_ROWS: usize = 5;
const PREVIEW_CHARS: usize = 120;

/// Reads a file, or pasted text with an empty name. It fails only if no choice could help.
pub fn read(bytes: &[u8], file_name: &str, choices: &Choices) -> Result<Reading, Message> {
    let mut notes = Notes::new(&choices.overruled);
    let Source { format, encoding, delimiter, sheets, sheet, table } =
        Source::read(bytes, file_name, choices, &mut notes)?;
    let published = Published::recognise(&table);

    let chosen = choices.columns.clone().filter(|uses| uses.len() == table.headings.len());
    let misfit = choices.columns.is_some() && chosen.is_none();
    let named = labels::named(&table, choices);
    let uses = chosen.unwrap_or_else(|| columns::propose(&table, published, &named, choices));
    columns::remark(&table, &uses, &mut notes);

    let prompt = match published {
        Some(published) => published.prompt(&uses),
        None => columns::likely_prompt(&table, &uses),
    };
    let demands = choices
        .task
        .as_ref()
        .map(|shared| Demands::of(shared, choices, &uses, prompt.as_deref().unwrap_or_default()));

    let cases = match &table.fault {
        Some(fault) => Err(fault.clone()),
        None if table.rows.is_empty() => Err(Message::new("cases.none")),
        None if misfit => Err(Message::new("cases.mapping.misfit")),
        None => build::cases(&table, published, &uses, demands.as_ref(), &mut notes),
    };
    let (notes, doubts) = notes.finish();
    let offered = labels::offered(&named, &uses, choices, prompt.as_deref().unwrap_or_default());
    let column = |(at, used_as): (usize, Use)| {
        let header = &table.headings[at].text;
        let field = match &used_as {
            Use::Field(path) => path.clone(),
            _ => named[at].clone().unwrap_or_else(|| labels::guessed_path(header, at)),
        };
        Column { header: excerpt(header, PREVIEW_CHARS), used_as, field, is_label: offered[at] }
    };
    Ok(Reading {
        format: published.map_or(format, Published::format),
        encoding,
        delimiter,
        header_line: table.header_line,
        sheets,
        sheet,
        prompt,
        columns: uses.into_iter().enumerate().map(column).collect(),
        preview: preview(&table),
        notes,
        doubts,
        cases,
    })
}

fn preview(table: &Table) -> Vec<Vec<String>> {
    let columns = || 0..table.headings.len();
    let rows = table.rows.iter().take(PREVIEW_ROWS);
    rows.map(|row| columns().map(|at| excerpt(row.text(at), PREVIEW_CHARS)).collect()).collect()
}
