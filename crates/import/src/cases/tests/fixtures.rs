//! Files made on the spot.

use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const KINDS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

pub fn zip(parts: &[(String, String)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive.start_file(name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A workbook. Style 1 has `format`, which is a code, or a built-in one such as `id 14`.
#[derive(Default)]
pub struct Book<'a> {
    /// Each sheet's name and the XML of its rows.
    pub sheets: Vec<(&'a str, String)>,
    pub format: &'a str,
    pub shared: &'a str,
    pub from_1904: bool,
}

impl Book<'_> {
    pub fn of(rows: String) -> Self {
        Self { sheets: vec![("Cases", rows)], ..Self::default() }
    }

    pub fn parts(&self) -> Vec<(String, String)> {
        let link = |id: &str, kind: &str, target: &str| {
            format!(r#"<Relationship Id="{id}" Type="{KINDS}/{kind}" Target="{target}"/>"#)
        };
        let (mut parts, mut list, mut links) = (Vec::new(), String::new(), String::new());
        for (at, (name, rows)) in self.sheets.iter().enumerate() {
            let path = format!("worksheets/sheet{at}.xml");
            list += &format!(r#"<sheet name="{name}" sheetId="{at}" r:id="s{at}"/>"#);
            links += &link(&format!("s{at}"), "worksheet", &path);
            parts.push((
                format!("xl/{path}"),
                format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
            ));
        }
        let (code, shared) = (self.format.replace('"', "&quot;"), self.shared);
        let epoch = format!(r#"<workbookPr date1904="{}"/>"#, self.from_1904);
        let id = code.strip_prefix("id ").unwrap_or("164");
        let formats = format!(r#"<numFmts><numFmt numFmtId="164" formatCode="{code}"/></numFmts>"#);
        let styles = format!(r#"<cellXfs><xf numFmtId="0"/><xf numFmtId="{id}"/></cellXfs>"#);
        let root = link("w", "officeDocument", "xl/workbook.xml");
        let rest = [
            ("_rels/.rels", format!("<Relationships>{root}</Relationships>")),
            ("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>")),
            ("xl/workbook.xml", format!("<workbook>{epoch}<sheets>{list}</sheets></workbook>")),
            ("xl/styles.xml", format!("<styleSheet>{formats}{styles}</styleSheet>")),
            ("xl/sharedStrings.xml", format!("<sst><si><t>{shared}</t></si></sst>")),
        ];
        parts.extend(rest.map(|(name, xml)| (name.to_owned(), xml)));
        parts
    }

    pub fn bytes(&self) -> Vec<u8> {
        zip(&self.parts())
    }
}

/// Rows of text. A cell that starts with `<` is XML already.
pub fn rows(rows: &[&[&str]]) -> String {
    let cell = |text: &&str| match text.starts_with('<') {
        true => (*text).to_owned(),
        false => format!(r#"<c t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>"#),
    };
    let row =
        |cells: &&[&str]| format!("<row>{}</row>", cells.iter().map(cell).collect::<String>());
    rows.iter().map(row).collect()
}
