//! A file is refused in words, or all that the page does with it works and it can be written again.
//!
//! The first byte chooses the reader. The rest is the file.

use std::io::{Cursor, Write};

use reflexion_core::cases::Choices;
use reflexion_core::experiment::Lens;
use reflexion_core::experiment::setup;
use reflexion_core::experiment::view::Export;
use reflexion_core::recipe::{Named, Place, Recipe, describe, edits, json, read_checks};
use reflexion_core::record::Record;
use reflexion_core::text::Message;
use reflexion_core::worlds::documents::{Collection, Query};
use reflexion_engine::compare::archive;
use reflexion_engine::compare::report::{self, spreadsheet};
use reflexion_import::{cases, decode, yaml};
use reflexion_workbench::files::stored::Draft;
use reflexion_workbench::files::{articles, rescued};
use serde_json::{Value, json};

use super::{assert_worded, bundled, runs};

pub struct Reader {
    pub read: fn(&[u8]) -> Result<(), Message>,
    pub files: fn() -> Vec<Vec<u8>>,
}

pub const READERS: &[Reader] = &[
    Reader { read: read_cases, files: case_files },
    Reader { read: read_recipe, files: recipe_files },
    Reader { read: read_run, files: || bytes_of(bundled::examples("recording.json")) },
    Reader { read: read_experiment, files: experiment_files },
    Reader { read: read_article, files: article_files },
    Reader { read: read_rescued, files: rescued_files },
];

pub fn seeds() -> Vec<Vec<u8>> {
    let of_reader = |(reader, number): (&Reader, u8)| {
        (reader.files)().into_iter().map(move |file| [vec![number], file].concat())
    };
    READERS.iter().zip(0..).flat_map(of_reader).collect()
}

pub fn check(bytes: &[u8]) {
    if let Some((reader, file)) = bytes.split_first() {
        (READERS[usize::from(*reader) % READERS.len()].read)(file).err().inspect(assert_worded);
    }
}

fn bytes_of(texts: impl IntoIterator<Item = String>) -> Vec<Vec<u8>> {
    texts.into_iter().map(String::into_bytes).collect()
}

fn recipes() -> Vec<Value> {
    bundled::examples("recipe.json").iter().map(|text| json::parse(text).unwrap()).collect()
}

fn read_cases(bytes: &[u8]) -> Result<(), Message> {
    let reading = cases::read(bytes, "", &Choices::default())?;
    assert!(reading.preview.iter().all(|row| row.len() == reading.columns.len()));
    for case in reading.cases? {
        for check in read_checks(&case["checks"]).unwrap() {
            check.filled(case["vars"].as_object().unwrap()).rule().unwrap();
        }
    }
    Ok(())
}

fn case_files() -> Vec<Vec<u8>> {
    let mut files = vec![workbook()];
    for recipe in recipes() {
        let Some(cases) = recipe["cases"].as_array() else { continue };
        let cases: Vec<_> = cases.iter().take(2).collect();
        let row = |case: &&Value| {
            let quoted = case["vars"].to_string().replace('"', "\"\"");
            format!("\"{quoted}\",contains: {}\r\n", recipe["title"].to_string().len())
        };
        let table = format!("note,__expected\r\n{}", cases.iter().map(row).collect::<String>());
        let wide = format!("\u{feff}{}", table.replace(',', "\t"));
        files.push(wide.encode_utf16().flat_map(u16::to_le_bytes).collect());
        let lines = cases.iter().map(|case| format!("{}\n", case["vars"])).collect();
        files.extend(bytes_of([table, lines, json!(cases).to_string()]));
    }
    files
}

/// Not compressed, so that a change to its bytes is a change to its XML.
fn workbook() -> Vec<u8> {
    let link = r#"<Relationship Id="r1" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet" Target="worksheets/sheet1.xml"/>"#;
    let root =
        link.replace("worksheets/sheet1", "xl/workbook").replace("worksheet", "officeDocument");
    let rows = r#"<row r="1"><c r="A1" t="s"><v>0</v></c></row><row r="2"><c r="A2" s="0"><v>45000.5</v></c></row>"#;
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in [
        ("_rels/.rels", format!("<Relationships>{root}</Relationships>")),
        ("xl/workbook.xml", r#"<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets><sheet name="A" sheetId="1" r:id="r1"/></sheets></workbook>"#.into()),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{link}</Relationships>")),
        ("xl/sharedStrings.xml", "<sst><si><t>q</t></si></sst>".into()),
        ("xl/styles.xml", r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="d mmm yy h:mm"/></numFmts><cellXfs><xf numFmtId="164"/></cellXfs></styleSheet>"#.into()),
        ("xl/worksheets/sheet1.xml", format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ] {
        let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        zip.start_file(name, stored).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn read_recipe(bytes: &[u8]) -> Result<(), Message> {
    let document = yaml::read(&decode::text(bytes)?)?.value;
    assert_eq!(yaml::read(&yaml::write(&document)).map(|it| it.value).as_ref(), Ok(&document));
    edit(&document);
    let recipe = Recipe::read(&document).map_err(|mut all| all.remove(0).message)?;
    assert_eq!(json::parse_stored(&json::write(&recipe)).as_ref(), Ok(&recipe));
    Ok(())
}

/// The forms take any document, mistakes and all.
fn edit(document: &Value) {
    let (recipe, problems) = Recipe::read_leniently(document);
    problems.iter().for_each(|problem| assert_worded(&problem.message));
    recipe.resolved(0).task(0);
    recipe.repeat_limit(0);
    for check in recipe.checks_of(0) {
        describe::title(check);
        describe::summary(check);
    }
    let (forms, cases) = setup::split(document.clone(), Default::default());
    setup::read_leniently(&forms);
    setup::join(document, &cases);
    edits::set(&mut document.clone(), &Place::at("/stop/max_trials"), Some(1.into()));
    edits::append(&mut document.clone(), &Place::at("/checks"), json!({}));
    edits::add_case(&mut document.clone(), 0);
}

fn recipe_files() -> Vec<Vec<u8>> {
    bytes_of(recipes().iter().flat_map(|recipe| [recipe.to_string(), yaml::write(recipe)]))
}

fn read_run(bytes: &[u8]) -> Result<(), Message> {
    Record::read(&decode::text(bytes)?).map(|run| runs::check_accepted(&run))
}

fn read_experiment(bytes: &[u8]) -> Result<(), Message> {
    let (experiment, entries) = archive::read(&String::from_utf8_lossy(bytes))?;
    let lens = Lens::default();
    report::listing(&experiment);
    report::outline(&experiment.plan);
    report::snapshot(&experiment, &lens, None);
    report::failures(&experiment, &Default::default());
    report::setup(&experiment);
    for kind in [Export::Report, Export::ByTrial, Export::ByTokens] {
        let file = report::file(&experiment, &lens, kind).to_lowercase();
        assert!(!file.contains("<script") && !file.contains("<img"), "{}", kind.name());
    }
    let mut table = spreadsheet::Writer::new(&experiment, &lens.prices);
    let mut file = archive::Writer::new(&experiment);
    for (run, text) in &entries {
        table.add(*run, archive::Entry::read(text).unwrap().events);
        file.add(text);
    }
    let (again, same) = archive::read(&file.finish()).unwrap();
    assert_eq!((again.plan, same), (experiment.plan.clone(), entries));
    Ok(())
}

/// The recorded comparison, cut down to its first case.
fn experiment_files() -> Vec<Vec<u8>> {
    let mut whole: Value = json::parse_stored(&bundled::file("sets/recording.json")).unwrap();
    let arms = whole["arms"].as_array().unwrap().len();
    whole["runs"].as_array_mut().unwrap().truncate(arms);
    whole["recipe"]["cases"].as_array_mut().unwrap().truncate(1);
    bytes_of([whole.to_string()])
}

fn read_article(bytes: &[u8]) -> Result<(), Message> {
    let mut documents = Vec::new();
    articles::add(&mut documents, "a.md", &decode::text(bytes)?)?;
    let sources = json!({ "documents": documents });
    let checks = json!([{ "type": "is-json" }]);
    Recipe::read(&json!({ "prompt": "p", "actor": "react", "checks": checks, "sources": sources }))
        .unwrap();
    let title = documents[0].title.clone();
    let collection = Collection::new(documents.into());
    assert_eq!(collection.answer(Query::Article(&title)).len(), 1);
    collection.answer(Query::Search(&title));
    collection.answer(Query::Lookup { title: &title, keyword: "the" });
    Ok(())
}

fn article_files() -> Vec<Vec<u8>> {
    let all = json::parse(&bundled::file("sources/articles.json")).unwrap();
    bytes_of(all.as_array().unwrap().iter().take(3).flat_map(|article| {
        let [title, text] = ["title", "text"].map(|key| article[key].as_str().unwrap());
        [format!("# {title}\n\n{text}"), format!("---\r\ntitle: '{title}'\r\n---\r\n{text}")]
    }))
}

fn read_rescued(bytes: &[u8]) -> Result<(), Message> {
    for (_, piece) in rescued::read(&String::from_utf8_lossy(bytes))? {
        match piece? {
            rescued::Piece::Draft(draft) => edit(&draft.document),
            rescued::Piece::Setup(document, cases) => edit(&setup::join(&document, &cases)),
            _ => {}
        }
    }
    Ok(())
}

fn rescued_files() -> Vec<Vec<u8>> {
    let recipe = recipes().remove(0);
    let lines = [
        json!({ "format": "reflexion-library", "version": 1 }),
        json!({ "note": { "id": "a", "text": "b", "task": "" } }),
        json!({ "setup": { "cases": [], "document": { "prompt": "p" } } }),
        json!({ "draft": Draft::new("a".into(), recipe) }),
    ];
    bytes_of([lines.map(|line| format!("{line}\n")).concat()])
}
