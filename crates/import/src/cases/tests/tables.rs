use super::fixtures::gzip;
use super::*;

#[test]
fn a_table_gives_the_same_cases_however_it_was_saved() {
    let clean = "city,__expected\n\"Rome, Italy\",yes\n\"a\nb\",no\n";
    let saved = [
        "city;__expected\nRome, Italy;yes\n\"a\nb\";no",
        "city\t__expected\nRome, Italy\tyes\n\"a\nb\"\tno\n",
        "sep=;\r\ncity;__expected\r\nRome, Italy;yes\r\n\"a\r\nb\";no\r\n",
        "city,__expected\r\"Rome, Italy\",yes\r\"a\rb\",no\r",
        "\n \n,\ncity,__expected\n\n\"Rome, Italy\",yes\n,,,\n  \n\"a\nb\",no\n,\n\n",
        ",city,__expected,,\n,\"Rome, Italy\",yes,,\n,\"a\nb\",no,,\n",
        "Cases, March 2024\n City , __Expected \n\"Rome, Italy\", yes\n\"a\nb\", no\n",
        "\"CITY\", \"__EXPECTED\"\n\"Rome, Italy\", \"yes\"\n\"a\nb\" , \"no\"\n",
        "```csv\ncity,__expected\n\"Rome, Italy\",yes\n\"a\nb\",no\n```\n",
        "| city | __expected |\n|---|:---:|\n| Rome, Italy | yes |\n| \"a\nb\" | no |\n",
    ];
    for text in saved {
        for name in ["a.csv", "A.TSV", "a.json", ""] {
            assert_eq!(cases(text, name), cases(clean, "a.csv"), "{text:?} as {name}");
        }
        assert_eq!(cases(gzip(text), "a.csv.gz"), cases(clean, "a.csv"), "{text:?}");
    }
}

#[test]
fn what_stands_above_the_header_is_left_out_with_a_note() {
    let table = "city,land,note\nRome,Italy,\nOslo,Norway,\n";
    let openings = [
        "Cities\n",
        "Cities of Europe\n\n",
        "Cities of Europe,,\n,,\n",
        "Cities,,\n",
        ",Cities of Europe,\n",
        "Cities; a list\nby Ann\n",
        "\"Cities, by land\",,\n",
        "Cities, by land\n",
        "# Cities, by land, from A to Z\n",
        "Cities\nExported by,Ann\nDate,2024-03-01\n\n",
        "Exported:,2024-03-01,\n",
    ];
    for opening in openings {
        for delimiter in [",", ";", "\t"] {
            let text = format!("{opening}{table}").replace(',', delimiter);
            assert_eq!(vars(&text, "a.csv"), vars(table, "a.csv"), "{text:?}");
            assert!(notes(&text).starts_with("Line 1 (“"), "{text:?}");
        }
    }
}

#[test]
fn one_column_is_read_as_it_was_meant() {
    let examples = [
        ("My cases\n\ncity\nRome\nOslo", "a.csv", json!([{ "city": "Rome" }, { "city": "Oslo" }])),
        ("My cases\nQuestion\nWhy?", "a.csv", json!([{ "question": "Why?" }])),
        ("city\n\nRome\nOslo", "a.csv", json!([{ "city": "Rome" }, { "city": "Oslo" }])),
        ("kind\ntext\nimage", "a.csv", json!([{ "kind": "text" }, { "kind": "image" }])),
        ("q\nHi, you\nBye, you", "", json!([{ "q": "Hi, you" }, { "q": "Bye, you" }])),
        ("q\nx = 1; y = 2\na; b", "a.csv", json!([{ "q": "x = 1; y = 2" }, { "q": "a; b" }])),
    ];
    for (text, name, expected) in examples {
        assert_eq!(vars(text, name), expected, "{text:?}");
    }
}

#[test]
fn cells_keep_what_was_written() {
    let examples = [
        ("\"say \"\"hi\"\"\"", "say \"hi\""),
        ("\"Yes\" or \"no\"", "\"Yes\" or \"no\""),
        ("5\" wide", "5\" wide"),
        ("    indented ", "    indented "),
        ("=1+1", "=1+1"),
        ("1e5", "1e5"),
        ("null", "null"),
        ("\"\"", ""),
    ];
    for (cell, expected) in examples {
        assert_eq!(vars(format!("id,q\n1,{cell}\n"), "a.csv")[0]["q"], expected);
    }
}

#[test]
fn code_in_a_cell_does_not_decide_the_delimiter() {
    let code = "let a; let b\n".repeat(60);
    assert_eq!(vars(format!("id,code\n1,\"\n{code}\""), "")[0]["code"], format!("\n{code}"));
}

#[test]
fn headers_become_names_that_a_template_can_use() {
    let examples = [
        (" Question ", "question"),
        ("Order  ID", "order_id"),
        ("Price (USD)", "price_usd"),
        ("2024", "_2024"),
        ("[id]", "id"),
        ("질문\u{A0}내용", "질문_내용"),
        ("ВОПРОС", "вопрос"),
        ("प्रश्न", "प्रश्न"),
        ("#", "column_1"),
        ("", "column_1"),
    ];
    for (header, name) in examples {
        let cases = cases(format!("{header},b\n1,y"), "a.csv");
        assert_eq!(task(&format!("{{{{{name}}}}}"), cases).prompt, "1", "{header}");
    }
}

#[test]
fn a_broken_table_is_refused_with_its_line_and_cause() {
    let examples = [
        ("q,a\n\"x\ny\",1\nu,v,w\n", "Line 4: 3 cells, but the header has 2."),
        ("q,a\nx,y,z\nu,v,w\n", "Line 2: 3 cells, but the header has 2."),
        ("q,a,\nx,y,z,\n", "Line 2: 4 cells, but the header has 3."),
        ("q\nHi, you\nBye, you\n", "Line 2: 2 cells, but the header has 1."),
        ("amount\n1,5\n2,5\n", "Line 2: 2 cells, but the header has 1."),
        ("sep=;\nq;a\nx;y;z\n", "Line 3: 3 cells"),
        ("q,a\nx,y\n\"u,v\nk,l\n", "Line 3: The quote that opens a cell here is not closed."),
        ("q,a\n\"u,v\n\"k\",l\n", "Line 2: The quote that opens a cell here is not closed."),
        ("q,a\n\"say \\\"hi\\\"\",v\n", "Line 2: There is more text after"),
        ("\nq,a, Q\nx,y,z\n", "Line 2: Columns 1 and 3 would both be the variable “q”."),
        ("q,a\n", "There are no cases here."),
        (",,\n,,\n", "There are no cases here."),
        (" \n", "This file is empty."),
        ("q,a\nx\0,y\n", "Line 2 has a zero byte"),
        ("<html><table>", "This is a web page"),
        ("%PDF-1.7", "This is a PDF"),
        ("PAR1....PAR1", "This is a Parquet file."),
    ];
    for (text, words) in examples {
        assert_refused(text, "a.csv", words);
    }
    assert_refused("- vars:\n    q: hi\n", "tests.yaml", "from YAML");
    let packed = gzip("q,a\nx,y\n");
    assert_refused(&packed[..packed.len() - 4], "a.csv.gz", "cut off or damaged");
}

#[test]
fn whatever_was_guessed_is_noted() {
    let examples = [
        ("q,a\nx,y\n", ""),
        (
            "q,a\nx\ny\nz\n",
            "Line 2 has fewer cells than the header; the rest count as empty. There are 2 more like it.",
        ),
        ("q,a\nx ,y\n", "Line 2 has a cell that starts or ends with a space"),
        (",q\n0,x\n", "A column with no header became the variable “column_1”."),
        ("1,a\n3,4\n", "Line 1 was taken as the header, but looks like a case."),
        ("a,b;c\nd,e;f\n", "More than one delimiter fits."),
        ("q,n\nx,1\nTotal,1\n", "Line 3 (“Total”) looks like a row of totals"),
        ("q,_expected\nx,y\n", "start it with two underscores"),
    ];
    for (text, words) in examples {
        let notes = notes(text);
        assert!(notes.contains(words) && notes.is_empty() == words.is_empty(), "{text:?}: {notes}");
    }
}
