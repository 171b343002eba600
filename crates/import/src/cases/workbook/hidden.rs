//! The rows and columns of a sheet that a spreadsheet program does not show. `calamine` does not say.

use std::collections::BTreeSet;
use std::io::{Cursor, Read};
use std::ops::RangeInclusive;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

/// Each counts from 1.
#[derive(Default)]
pub struct Hidden {
    pub rows: BTreeSet<u32>,
    pub columns: Vec<RangeInclusive<u32>>,
}

/// `place` is the sheet's among all that the workbook lists.
pub fn read(bytes: &[u8], place: usize) -> Option<Hidden> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).ok()?;
    let mut part = |ending: &str| {
        let ending = ending.to_ascii_lowercase();
        (0..archive.len()).find_map(|index| {
            let mut part = archive.by_index(index).ok()?;
            let name = String::from_utf8_lossy(part.name_raw()).to_ascii_lowercase();
            name.replace('\\', "/").ends_with(&ending).then_some(())?;
            let mut xml = String::new();
            part.read_to_string(&mut xml).ok().map(|_| xml)
        })
    };
    let mut sheets = Vec::new();
    each_tag(&part("workbook.xml")?, |name, tag| {
        sheets.extend((name == "sheet").then(|| attribute(tag, "id")));
    });
    let (id, mut target) = (sheets.into_iter().nth(place)?, None);
    each_tag(&part("workbook.xml.rels")?, |_, tag| {
        if attribute(tag, "Id") == id {
            target = attribute(tag, "Target");
        }
    });

    let (mut hidden, mut row) = (Hidden::default(), 0u32);
    each_tag(&part(target?.trim_start_matches('/'))?, |name, tag| {
        let number = |key| attribute(tag, key).and_then(|text| text.parse::<u32>().ok());
        let is_hidden = || attribute(tag, "hidden").is_some_and(|it| it == "1" || it == "true");
        if name == "row" {
            row = number("r").unwrap_or(row.saturating_add(1));
            hidden.rows.extend(is_hidden().then_some(row));
        } else if name == "col" && is_hidden() {
            hidden.columns.extend(number("min").zip(number("max")).map(|(min, max)| min..=max));
        }
    });
    Some(hidden)
}

fn each_tag(xml: &str, mut visit: impl FnMut(&str, &BytesStart)) {
    let mut reader = Reader::from_str(xml);
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => visit(tag.local_name().as_ref(), &tag),
            Ok(Event::Eof) | Err(_) => return,
            Ok(_) => {}
        }
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let mut attributes = tag.attributes();
    let mut all = attributes.with_checks(false).map_while(Result::ok);
    all.find(|it| it.key.local_name().as_ref() == name).map(|it| it.value.into_owned())
}
